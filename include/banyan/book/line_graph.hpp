#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "banyan/book/games.hpp"
#include "banyan/chess/packed.hpp"

namespace banyan {

struct PackedHash {
  std::size_t operator()(const PackedPosition& packed) const noexcept {
    std::uint64_t hash = 0;
    for (const std::uint64_t word : packed.words) hash = (hash ^ hash >> 29 ^ word) * kMixer;
    return hash;
  }
  static constexpr std::uint64_t kMixer = 0x9e37'79b9'7f4a'7c15;
};

/// The lines of books and games of any format, in memory, with transpositions merged.
class LineGraph {
 public:
  using Index = std::uint32_t;
  struct Edge {
    Move move;
    /// The book lacks this move but goes on after it, as a book for one side does.
    bool is_bridge = false;
    Index child;
    std::uint64_t weight = 0;  ///< 0 for a move that is never played.
  };
  struct Node {
    PackedPosition position;
    std::vector<Edge> edges;
    std::uint64_t games = 0;  ///< That came here, if the files count any.
    bool ends_line = false;

    /// How often the edge is taken from here, from 0 to 1.
    [[nodiscard]] double share_of(const Edge& edge) const;
  };

  /// Reads variations too. Broken games, and what else is left out, go to `warn`.
  LineGraph(std::span<const Path> files, int plies, const Warn& warn);

  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  /// Where lines begin, the start position first. One may also lie on another's line.
  [[nodiscard]] const std::vector<Index>& starts() const { return starts_; }

 private:
  Index index_of(const Position& position);
  Edge& edge_of(Index parent, Move move, const Position& after);
  void add_game(const Game& game);
  void add_book(const Path& file, int plies, const Warn& warn);
  void bridge_gaps();

  std::vector<Node> nodes_;
  std::vector<Index> starts_;
  std::unordered_map<PackedPosition, Index, PackedHash> indices_;
};

}  // namespace banyan
