#pragma once

#include <gtest/gtest.h>

#include <map>
#include <optional>

#include "banyan/chess/fen.hpp"
#include "banyan/chess/movegen.hpp"
#include "banyan/store/analysis.hpp"
#include "support/solver.hpp"

namespace banyan::test {

/// Rebuilds a checkpoint's graph from the rules of chess alone, and holds the tree against it.
class TreeChecker {
 public:
  explicit TreeChecker(const TreeView& tree) : tree_{tree} {
    for_each_analysis(tree, [&](const Analysis& analysis) {
      EXPECT_TRUE(numbers_.emplace(pack(analysis.position), nodes_.size()).second);
      nodes_.push_back(analysis);
    });
    for (const Analysis& node : nodes_) {
      graph_.emplace_back();
      for (const ScoredMove& move : node.moves) graph_.back().push_back(edge(node.position, move));
    }
  }

  void expect_promises_kept() const {
    expect_minimax();
    expect_progress();
    expect_addresses();
    expect_counts();
  }

 private:
  [[nodiscard]] Edge edge(const Position& from, const ScoredMove& move) const {
    const Position child = from.after(move.move);
    const auto found = numbers_.find(pack(child));
    EXPECT_EQ(move.leaf.is_expanded(), found != numbers_.end()) << to_fen(child, true);
    if (found != numbers_.end()) return {.child = found->second};
    if (legal_moves(child).empty()) return {.leaf_score = child.in_check() ? -kMate : 0};
    if (child.insufficient_material()) return {.leaf_score = 0};
    EXPECT_NE(move.score, 0) << to_fen(child, true);
    return {.leaf_score = move.leaf.score(), .is_open = true};
  }

  void expect_minimax() const {
    const std::vector<int> scores = solve_from_nothing(graph_);
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      for (std::size_t move = 0; move < graph_[node].size(); ++move) {
        ASSERT_EQ(nodes_[node].moves[move].score, move_score(graph_[node][move], scores))
            << to_fen(nodes_[node].position, true);
      }
    }
  }

  /// With the side ahead playing its first move and the other anything, play must end: so peeling
  /// off the positions from which it ends must leave none.
  void expect_progress() const {
    std::vector<bool> ends(nodes_.size());
    const auto leads_to_end = [&](const Edge& edge) {
      return edge.child == Edge::kLeaf || ends[edge.child];
    };
    for (std::vector<bool> before; before != ends;) {
      before = ends;
      for (std::size_t node = 0; node < nodes_.size(); ++node) {
        const Score score = nodes_[node].best().score;
        ends[node] = score == 0 || (score > 0 ? leads_to_end(graph_[node].front())
                                              : std::ranges::all_of(graph_[node], leads_to_end));
      }
    }
    EXPECT_EQ(std::ranges::count(ends, false), 0);
  }

  void expect_addresses() const {
    const Layout layout = tree_.manifest().settings.layout;
    for (const Analysis& node : nodes_) {
      const auto records = tree_.find(node.position)->records;
      const MoveList moves = legal_moves(node.position);
      for (std::size_t i = 0; i < records.size(); ++i) {
        if (layout.is_leaf(records[i])) continue;
        const Position child = node.position.after(moves[i]);
        const BlockEntry& entry = *tree_.find(child).value().entry;
        ASSERT_EQ(records[i], layout.link(entry.score, entry.move_count,
                                          {partition_of(key_of(child)), entry.offset}));
      }
    }
  }

  void expect_counts() const {
    Tally counted;
    for (const Analysis& node : nodes_) {
      ++counted[Tally::kExpanded];
      for (const ScoredMove& move : node.moves) count(counted, node.position.side_to_move(), move);
    }
    for (int which = Tally::kStored; which < Tally::kCounts; ++which) {
      EXPECT_EQ(tree_.manifest().tally[which], counted[which]) << "count " << which;
    }
  }

  static void count(Tally& counted, Color mover, const ScoredMove& move) {
    ++counted[Tally::kStored];
    if (move.leaf.is_expanded()) ++counted[Tally::kLinks];
    if (move.leaf.is_expanded() && move.score == 0) ++counted[Tally::kBackedUpDraws];
    if (move.leaf == Leaf::final(LeafKind::kStalemate)) ++counted[Tally::kStalemates];
    if (move.leaf == Leaf::final(LeafKind::kMaterial)) ++counted[Tally::kMaterialDraws];
    if (move.leaf == Leaf::final(LeafKind::kTablebaseDraw)) ++counted[Tally::kTablebaseDraws];
    const int for_white = mover == kWhite ? move.score : -move.score;
    const auto begun =
        std::ranges::count_if(Tally::kBinStarts, [&](int start) { return start <= for_white; });
    ++counted[Tally::kHistogram + static_cast<int>(begun) - 1];
  }

  const TreeView& tree_;
  std::vector<Analysis> nodes_;
  std::map<PackedPosition, int> numbers_;
  Graph graph_;
};

}  // namespace banyan::test
