#include <gtest/gtest.h>

#include <random>
#include <set>

#include "banyan/grow/backup.hpp"
#include "banyan/grow/link.hpp"
#include "banyan/grow/select.hpp"
#include "support/ranks.hpp"
#include "support/solver.hpp"

namespace banyan {
namespace {

using test::Edge;
using Costs = std::vector<std::uint64_t>;

/// The same seeded graph on every rank, kept both as a plain graph and as a tree. Leaves turn into
/// links to any node at all, so cycles form, lose their support and run out of open leaves.
class RandomGraph {
 public:
  explicit RandomGraph(unsigned seed)
      : random_{seed}, spread_{seed % 3 == 0 ? 3 : 600}, most_moves_{2 + seed % 5} {
    add_node();
  }

  void change(int leaves) {
    Joiner joiner{tree_};
    for (; leaves > 0; --leaves) {
      const int parent = below(graph_.size());
      const int move = below(graph_[parent].size());
      if (!graph_[parent][move].is_open) continue;
      const int child = below(3) == 0 ? add_node() : below(graph_.size());
      graph_[parent][move] = {.child = child};
      if (!is_mine(child)) continue;
      joiner.offer(owner(parent), blocks_[parent], tree_.shard.link_to(blocks_[child], move));
    }
    joiner.join();
    back_up(tree_);
    scores_ = test::solve_from_nothing(graph_);
  }

  void expect_exact() const {
    const Costs costs = costs_below();
    std::uint64_t draws = 0;
    for (int node = 0; node < std::ssize(graph_); ++node) {
      for (const Edge& edge : graph_[node]) draws += test::move_score(edge, scores_) == 0 ? 1 : 0;
      if (!is_mine(node)) continue;
      EXPECT_EQ(tree_.shard.node(blocks_[node]).value.score(), scores_[node]) << "node " << node;
      EXPECT_EQ(tree_.shard.node(blocks_[node]).cost, costs[node]) << "node " << node;
    }
    EXPECT_EQ(tree_.total().draws(), draws);
  }

  void expect_cheapest_selected(std::uint64_t batch) {
    const std::vector<BlockIndex> roots(is_mine(0) ? 1 : 0, blocks_[0]);
    std::set<std::pair<BlockIndex, int>> selected;
    for (const OpenLeaf& leaf : select_leaves(tree_, roots, batch)) {
      EXPECT_TRUE(selected.emplace(leaf.block, leaf.move).second);
    }
    const Costs paths = costs_from_root();
    std::uint64_t reachable = 0;
    std::uint64_t taken = 0;
    std::uint64_t dearest_taken = 0;
    std::uint64_t cheapest_left = kNoOpenLeaf;
    for (int node = 0; node < std::ssize(graph_); ++node) {
      if (!is_mine(node) || paths[node] == kNoOpenLeaf) continue;
      for (int move = 0; move < std::ssize(graph_[node]); ++move) {
        if (!graph_[node][move].is_open) continue;
        const std::uint64_t cost = paths[node] + step(node, graph_[node][move]);
        const bool is_taken = selected.contains({blocks_[node], move});
        ++reachable;
        taken += is_taken ? 1 : 0;
        dearest_taken = std::max(dearest_taken, is_taken ? cost : 0);
        cheapest_left = std::min(cheapest_left, is_taken ? kNoOpenLeaf : cost);
      }
    }
    const Comm& comm = tree_.comm;
    EXPECT_EQ(taken, selected.size());
    const std::uint64_t expected = std::min(batch, comm.sum(reachable));
    EXPECT_EQ(comm.sum(taken), expected);
    dearest_taken = comm.max(dearest_taken);
    EXPECT_LE(dearest_taken, comm.min(cheapest_left));
  }

 private:
  int below(std::size_t limit) { return static_cast<int>(random_() % limit); }
  [[nodiscard]] Rank owner(int node) const { return tree_.owner(keys_[node]); }
  [[nodiscard]] bool is_mine(int node) const { return owner(node) == tree_.comm.rank(); }

  Leaf random_leaf() {
    const int kind = below(40);
    if (kind == 0) return Leaf::final(LeafKind::kCheckmate);
    if (kind == 1) return Leaf::final(LeafKind::kStalemate);
    if (kind == 2) return Leaf::estimate(below(2) == 0 ? kMaxEstimate : -kMaxEstimate);
    return Leaf::estimate(below(2 * spread_ + 1) - spread_);
  }

  int add_node() {
    const int node = static_cast<int>(graph_.size());
    std::vector<Leaf> leaves(1 + below(most_moves_));
    graph_.emplace_back();
    for (Leaf& leaf : leaves) {
      leaf = random_leaf();
      graph_.back().push_back({.leaf_score = leaf.score(), .is_open = leaf.is_open()});
    }
    keys_.push_back(random_());
    blocks_.push_back(sizes_[owner(node)]++);
    if (is_mine(node)) plant(tree_, {}, keys_.back(), node % 2 == 0 ? kWhite : kBlack, leaves, 0);
    return node;
  }

  [[nodiscard]] std::uint64_t step(int node, const Edge& edge) const {
    const int loss = scores_[node] - test::move_score(edge, scores_);
    return 7 + loss * (node % 2 == 0 ? 150 : 50) / 100;
  }

  /// Offers every edge to `improve` until it lowers no cost.
  template <class Improve>
  [[nodiscard]] Costs relax(Costs costs, Improve improve) const {
    for (Costs before; before != costs;) {
      before = costs;
      for (int node = 0; node < std::ssize(graph_); ++node) {
        for (const Edge& edge : graph_[node]) improve(costs, node, edge);
      }
    }
    return costs;
  }

  [[nodiscard]] Costs costs_below() const {
    return relax(Costs(graph_.size(), kNoOpenLeaf), [&](Costs& costs, int node, const Edge& edge) {
      if (edge.child == Edge::kLeaf && !edge.is_open) return;
      costs[node] =
          std::min(costs[node], step(node, edge) + (edge.is_open ? 0 : costs[edge.child]));
    });
  }

  [[nodiscard]] Costs costs_from_root() const {
    Costs start(graph_.size(), kNoOpenLeaf);
    start[0] = 0;
    return relax(start, [&](Costs& costs, int node, const Edge& edge) {
      if (edge.child == Edge::kLeaf) return;
      costs[edge.child] = std::min(costs[edge.child], costs[node] + step(node, edge));
    });
  }

  std::mt19937_64 random_;
  int spread_;
  unsigned most_moves_;
  LiveTree tree_{test::ranks(), {.ply_price = 7, .white_weight = 150, .black_weight = 50}};
  test::Graph graph_;
  std::vector<int> scores_;
  std::vector<Key> keys_;
  std::vector<BlockIndex> blocks_;
  std::vector<BlockIndex> sizes_ = std::vector<BlockIndex>(test::ranks().size());
};

TEST(RandomGraphs, EveryRoundAgreesWithASolverThatStartsFromNothing) {
  for (unsigned seed = 0; seed < 45 && !test::ranks().any(HasFailure()); ++seed) {
    SCOPED_TRACE(seed);
    RandomGraph graph{seed};
    for (int round = 0; round < 40; ++round) {
      graph.change(1 + round * round / 4);
      graph.expect_exact();
      graph.expect_cheapest_selected(1 + round % 7 * round);
    }
  }
}

}  // namespace
}  // namespace banyan
