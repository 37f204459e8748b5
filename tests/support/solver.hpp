#pragma once

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace banyan::test {

/// A game graph that shares no code with the tree.
struct Edge {
  static constexpr int kLeaf = -1;
  int child = kLeaf;
  int leaf_score = 0;  ///< For the side to move at the leaf.
  bool is_open = false;
};
using Graph = std::vector<std::vector<Edge>>;

inline int move_score(int child_score) {
  if (std::abs(child_score) > 10'000) child_score += child_score > 0 ? -1 : 1;
  return -child_score;
}

inline int move_score(const Edge& edge, const std::vector<int>& scores) {
  return move_score(edge.child == Edge::kLeaf ? edge.leaf_score : scores[edge.child]);
}

/// Minimax by its definition: start every position at a draw, and iterate until nothing moves.
inline std::vector<int> solve_from_nothing(const Graph& graph) {
  std::vector<int> scores(graph.size(), 0);
  for (bool moved = true; moved;) {
    moved = false;
    for (std::size_t node = 0; node < graph.size(); ++node) {
      int best = -16'000;
      for (const Edge& edge : graph[node]) best = std::max(best, move_score(edge, scores));
      moved = moved || best != scores[node];
      scores[node] = best;
    }
  }
  return scores;
}

}  // namespace banyan::test
