#include "banyan/grow/backup.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "banyan/grow/wave.hpp"

namespace banyan {
namespace {

using Scale = LogScale<7>;

/// Whether a link would give its block's cost, or less, if its child had that score.
bool may_be_cheapest(const LiveTree& tree, const Node& node, const Link& link, Score child) {
  return backed_up(child) > node.value.score() ||
         add_costs(cost_of_move(tree.steering, node, child), link.cost) <= node.cost;
}

/// Minimax. A cycle that no leaf supports is a draw.
struct ValueRule {
  using Quantity = Value;
  static constexpr auto kInNode = &Node::value;
  static constexpr auto kInDoubt = &Node::stale_value;
  static constexpr auto kDoubts = &LiveTree::stale_values;

  /// Mates by their length, then the rest by falling magnitude.
  static constexpr int kMateLevels = 256;
  static constexpr int kLevels = kMateLevels + Scale::level(kMate) + 1;
  static int level(Value value) {
    const int magnitude = std::abs(value.score());
    return magnitude > kMate - kMateLevels ? kMate - magnitude
                                           : kLevels - 1 - Scale::level(magnitude);
  }

  static bool is_retreat(Value before, Value after) { return after.is_retreat_from(before); }
  static bool is_better(Value one, Value other) { return one > other; }

  static Value without_links(const LiveTree& /*tree*/, const Node& node) {
    return std::min(Value{node.best_leaf}, Value{0}).backed_up();
  }

  static Value derive(const LiveTree& tree, const Node& node) {
    Value lowest{node.best_leaf};
    for (const Link& link : tree.shard.links(node)) lowest = std::min(lowest, link.value);
    return lowest.backed_up();
  }

  /// Returns what the link gave the block, and what it gives now.
  static std::pair<Value, Value> update(LiveTree& tree, BlockIndex block, Link& link, Value value) {
    const Node& node = tree.shard.node(block);
    const Value before = std::exchange(link.value, value);
    // The cost of a noted block is doubted afterwards.
    if (!node.noted && before.score() != value.score() &&
        may_be_cheapest(tree, node, link, std::min(before, value).score())) {
      tree.doubt_cost(block);
    }
    return {before.backed_up(), value.backed_up()};
  }

  static void account(LiveTree& tree, BlockIndex block, Value before) {
    const Node& node = tree.shard.node(block);
    tree.doubt_cost(block);
    if (before.score() == node.value.score()) return;
    if (before.score() == 0) tree.tally[Tally::kDrawsLost] += node.parent_count;
    tree.tally.add_links(node.side, before.score(), -node.parent_count);
    tree.tally.add_links(node.side, node.value.score(), node.parent_count);
  }
};

/// Shortest paths to an open leaf. A cycle with no way out to one has none.
struct CostRule {
  using Quantity = Cost;
  static constexpr auto kInNode = &Node::cost;
  static constexpr auto kInDoubt = &Node::stale_cost;
  static constexpr auto kDoubts = &LiveTree::stale_costs;

  static constexpr int kLevels = Scale::kLevels;
  static int level(Cost cost) { return Scale::level(cost); }

  static bool is_retreat(Cost before, Cost after) { return after > before; }
  static bool is_better(Cost one, Cost other) { return one < other; }

  static Cost without_links(const LiveTree& tree, const Node& node) {
    return cost_of_own_leaves(tree.steering, node);
  }

  static Cost derive(const LiveTree& tree, const Node& node) {
    Cost cheapest = without_links(tree, node);
    for (const Link& link : tree.shard.links(node)) {
      cheapest = std::min(cheapest, cost_through(tree.steering, node, link));
    }
    return cheapest;
  }

  static std::pair<Cost, Cost> update(LiveTree& tree, BlockIndex block, Link& link, Cost cost) {
    const Cost step = cost_of_move(tree.steering, tree.shard.node(block), link.value.score());
    return {add_costs(step, std::exchange(link.cost, cost)), add_costs(step, cost)};
  }

  static void account(LiveTree& /*tree*/, BlockIndex /*block*/, Cost /*before*/) {}
};

}  // namespace

BlockIndex plant(LiveTree& tree, const PackedPosition& position, Key key, Color side,
                 std::span<const Leaf> leaves, std::uint8_t evaluator) {
  const BlockIndex block = tree.shard.add_block(position, key, side, leaves, evaluator);
  Node& node = tree.shard.node(block);
  node.value = ValueRule::derive(tree, node);
  node.cost = CostRule::derive(tree, node);
  tree.tally.add_block(side, leaves);
  return block;
}

void back_up(LiveTree& tree) {
  const Stopwatch timing{tree.phase_times[Effort::kBackup]};
  Wave<ValueRule>{tree}.settle();
  Wave<CostRule>{tree}.settle();
}

}  // namespace banyan
