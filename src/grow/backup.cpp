#include "banyan/grow/backup.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "banyan/grow/wave.hpp"

namespace banyan {
namespace {

using Scale = LogScale<7>;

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

  static Value without_links(const LiveTree& /*tree*/, const Node& node) {
    return std::min(Value{node.best_leaf}, Value{0}).backed_up();
  }

  static Value derive(const LiveTree& tree, const Node& node) {
    Value lowest{node.best_leaf};
    for (const Link& link : tree.shard.links(node)) lowest = std::min(lowest, link.value);
    return lowest.backed_up();
  }

  static void receive(LiveTree& tree, BlockIndex block, Link& link, Value value, Value derived) {
    const Value before = std::exchange(link.value, value);
    if (std::min(before, value).backed_up() >= derived) tree.doubt_value(block);
    tree.doubt_cost(block);
  }

  static void account(LiveTree& tree, const Node& node, Value before) {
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

  static void receive(LiveTree& tree, BlockIndex block, Link& link, Cost cost, Cost derived) {
    const Cost lower = std::min(std::exchange(link.cost, cost), cost);
    const Cost step = cost_of_move(tree.steering, tree.shard.node(block), link.value.score());
    if (add_costs(step, lower) <= derived) tree.doubt_cost(block);
  }

  static void account(LiveTree& /*tree*/, const Node& /*node*/, Cost /*before*/) {}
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
