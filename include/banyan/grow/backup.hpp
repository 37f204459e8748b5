#pragma once

#include <span>

#include "banyan/grow/live_tree.hpp"

namespace banyan {

/// The cost of the move from `node` to a position that scores `child` for the opponent.
inline Cost cost_of_move(const Steering& steering, const Node& node, Score child) {
  return steering.move_cost(node.side, node.value.score() - backed_up(child));
}

/// The cost of the cheapest open leaf that `link` leads to.
inline Cost cost_through(const Steering& steering, const Node& node, const Link& link) {
  return add_costs(cost_of_move(steering, node, link.value.score()), link.cost);
}

/// The cost of the cheapest of a block's own open leaves.
inline Cost cost_of_own_leaves(const Steering& steering, const Node& node) {
  if (node.best_open == Node::kNoLeaf) return kNoOpenLeaf;
  return cost_of_move(steering, node, node.best_open);
}

/// Adds a block whose moves all end in leaves, with their value and cost.
BlockIndex plant(LiveTree& tree, const PackedPosition& position, Key key, Color side,
                 std::span<const Leaf> leaves, std::uint8_t evaluator);

/// Collective. Given the blocks in doubt, makes every value the exact minimax of the graph, and
/// every cost that of the cheapest open leaf below.
void back_up(LiveTree& tree);

}  // namespace banyan
