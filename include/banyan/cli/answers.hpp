#pragma once

#include <memory>
#include <optional>
#include <string>

#include "banyan/book/book.hpp"
#include "banyan/uci/choice.hpp"

namespace banyan::cli {

/// What `query` reads from, and how it words an answer.
class Answers {
 public:
  struct Setup {
    Path tree;
    std::optional<Path> book;
    std::string tables;      ///< By default the tree's own.
    bool has_clock = false;  ///< The user has given one, be it 0.
  };

  explicit Answers(const Setup& setup);

  [[nodiscard]] const TreeView& tree() const { return tree_; }
  [[nodiscard]] bool chess960() const { return tree_.manifest().settings.chess960; }
  /// As `uci` would choose, except that a stored position without moves or a clock is answered as
  /// it is stored. Nothing if neither the tree nor the tables hold it.
  [[nodiscard]] std::optional<Choice> choose_in(const PlayedGame& game) const;
  [[nodiscard]] std::vector<Move> line_of(const PlayedGame& game, const Choice& choice) const;

  [[nodiscard]] std::string page(const PlayedGame& game, const Choice& choice) const;
  /// The FEN, the best move and its score, with tabs between them.
  [[nodiscard]] std::string row(const PlayedGame& game, const Choice& choice) const;
  [[nodiscard]] std::string json(const PlayedGame& game, const Choice& choice,
                                 bool with_line) const;

 private:
  [[nodiscard]] bool has_past(const PlayedGame& game) const;
  /// Null if they cannot hold the position, or are gone.
  [[nodiscard]] const Tablebases* tables_for(const Position& position) const;

  TreeView tree_;
  std::unique_ptr<Book> book_;
  bool has_clock_;
  mutable std::optional<const Tablebases*> tables_;  ///< Slow to open, so only once needed.
};

/// "estimate", "backed up", "final: stalemate".
[[nodiscard]] std::string_view source_of(Leaf leaf);

}  // namespace banyan::cli
