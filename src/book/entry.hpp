#pragma once

#include <span>

#include "banyan/book/book.hpp"
#include "banyan/book/polyglot_key.hpp"
#include "banyan/chess/packed.hpp"

namespace banyan {

/// A position, packed. All zero where only its key is known or needed.
struct PackedPlace {
  PackedPosition position{};
  std::uint8_t en_passant = 0;

  [[nodiscard]] BookPosition unpacked() const { return BookPosition{unpack(position), en_passant}; }
  auto operator<=>(const PackedPlace&) const = default;
  /// Spelt out, since the default calls memcmp.
  bool operator==(const PackedPlace& other) const {
    const auto &ours = position.words, &theirs = other.position.words;
    return ours[0] == theirs[0] && ours[1] == theirs[1] && ours[2] == theirs[2] &&
           en_passant == other.en_passant;
  }
};

/// One move of one position, on its way from the readers to a writer.
struct Entry {
  BookKey key = 0;
  PackedPlace place;
  std::uint16_t code = 0;    ///< Polyglot's. 0 stands for a bare position.
  std::uint16_t source = 0;  ///< Where the first input wins, which input it is from.
  Color mover = kWhite;
  MoveFacts facts;
};

/// Calls `add` with an entry for each move, or with one for a bare position.
void for_each_entry(const BookNode& node, auto add) {
  Entry entry{
      .key = polyglot_key(node.place),
      .place = {pack(node.place.position), static_cast<std::uint8_t>(node.place.en_passant)},
      .mover = node.place.position.side_to_move()};
  if (node.moves.empty()) add(entry);
  for (const BookMove& move : node.moves) {
    entry.code = polyglot_code(move.move);
    entry.facts = static_cast<const MoveFacts&>(move);
    add(entry);
  }
}

/// The entries must have their position.
inline BookNode node_of(std::span<const Entry> entries) {
  BookNode node{entries.front().place.unpacked()};
  for (const Entry& entry : entries) {
    if (const auto move = polyglot_move(node.place.position, entry.code)) {
      node.moves.emplace_back(*move, entry.facts);
    }
  }
  return node;
}

/// Writes one format. Its files appear in `finish`, or not at all.
class BookWriter {
 public:
  virtual ~BookWriter() = default;
  /// All the entries of one position. Positions come in the order of their keys.
  virtual void add(std::span<const Entry> entries) = 0;
  /// Returns the number of moves written, and notes what the format could not hold.
  virtual std::uint64_t finish(Notes& notes) = 0;
};

/// Notes "`what`: `count`.", unless that is 0.
void note_count(Notes& notes, std::string_view what, std::uint64_t count);

}  // namespace banyan
