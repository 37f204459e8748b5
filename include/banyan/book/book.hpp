#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "banyan/base/files.hpp"
#include "banyan/book/model.hpp"
#include "banyan/book/polyglot_key.hpp"
#include "banyan/chess/pgn.hpp"

namespace banyan {

enum class BookFormat : std::uint8_t { kPolyglot, kCtg, kHdf5, kPgn, kEpd, kLines };

/// By the extension, in any letter case and before any of compression. Throws for an unknown one.
[[nodiscard]] BookFormat format_of(const Path& path);
[[nodiscard]] constexpr bool is_text(BookFormat format) { return format >= BookFormat::kPgn; }

/// Things that the user should know, a sentence each.
using Notes = std::vector<std::string>;
using NodeVisitor = std::function<void(const BookNode&)>;
using KeyVisitor = std::function<void(BookKey)>;

class KeySet;

/// A binary book, mapped and not loaded. Threads may share it.
class Book {
 public:
  virtual ~Book() = default;

  /// The legal book moves there, with weights and the heaviest first. Weight 0 means "never play".
  /// If the position is absent, tries it with and without an en-passant square that no pawn can
  /// use.
  [[nodiscard]] BookNode probe(const BookPosition& place) const;
  /// The moves under exactly this key, as stored: `weight` is set only if the book stores one.
  [[nodiscard]] virtual std::vector<BookMove> stored_moves(const BookPosition& place) const = 0;
  /// Visits each position that has moves, and each bare one, as stored. Returns what it left out.
  virtual Notes for_each_node(const NodeVisitor& visit) const;
  /// The same for those that are reached from the start position, with moves up to that ply.
  Notes walk(int plies, const NodeVisitor& visit) const;

  [[nodiscard]] virtual std::uint64_t move_count() const = 0;
  /// Faults that the reader works round.
  [[nodiscard]] virtual Notes faults() const { return {}; }

 protected:
  friend class BookWalk;

  /// Equal for positions that share their entries.
  [[nodiscard]] virtual std::uint64_t identity(const BookPosition& place) const;
  /// Visits the Polyglot key of every position that has moves, unless its identity is `known`.
  virtual void for_each_key(const KeySet& known, const KeyVisitor& visit) const = 0;
};

/// Throws if the file is text, truncated or of another kind.
[[nodiscard]] std::unique_ptr<Book> open_book(const Path& path);

}  // namespace banyan
