#include "banyan/grow/backup.hpp"

#include <algorithm>
#include <utility>

#include "banyan/base/prefetch.hpp"
#include "banyan/cluster/mail.hpp"

namespace banyan {
namespace {

/// Minimax. A cycle that no leaf supports is a draw.
struct ValueRule {
  using Quantity = Value;
  static constexpr Value kUnsupported{0};
  static constexpr auto kInNode = &Node::value;
  static constexpr auto kInDoubt = &Node::stale_value;
  static constexpr auto kDoubts = &LiveTree::stale_values;

  static bool is_retreat(Value before, Value after) { return after.is_retreat_from(before); }

  static Value derive(const LiveTree& tree, const Node& node) {
    Value lowest{node.best_leaf};
    for (const Link& link : tree.shard.links(node)) lowest = std::min(lowest, link.value);
    return lowest.backed_up();
  }

  static void receive(LiveTree& tree, BlockIndex block, Link& link, Value value) {
    const Value before = std::exchange(link.value, value);
    if (std::min(before, value).backed_up() >= tree.shard.node(block).value) {
      tree.doubt_value(block);
    }
    if (before.score() != value.score()) tree.doubt_cost(block);
  }

  static void account(LiveTree& tree, const Node& node, Value before) {
    if (before.score() == node.value.score()) return;
    tree.tally.add_links(node.side, before.score(), -node.parent_count);
    tree.tally.add_links(node.side, node.value.score(), node.parent_count);
  }
};

/// Shortest paths to an open leaf. A cycle with no way out to one has none.
struct CostRule {
  using Quantity = Cost;
  static constexpr Cost kUnsupported = kNoOpenLeaf;
  static constexpr auto kInNode = &Node::cost;
  static constexpr auto kInDoubt = &Node::stale_cost;
  static constexpr auto kDoubts = &LiveTree::stale_costs;

  static bool is_retreat(Cost before, Cost after) { return after > before; }

  static Cost derive(const LiveTree& tree, const Node& node) {
    Cost cheapest = cost_of_own_leaves(tree.steering, node);
    for (const Link& link : tree.shard.links(node)) {
      cheapest = std::min(cheapest, cost_through(tree.steering, node, link));
    }
    return cheapest;
  }

  static void receive(LiveTree& tree, BlockIndex block, Link& link, Cost cost) {
    const Node& node = tree.shard.node(block);
    const Cost lower = std::min(std::exchange(link.cost, cost), cost);
    if (add_costs(cost_of_move(tree.steering, node, link.value.score()), lower) <= node.cost) {
      tree.doubt_cost(block);
    }
  }

  static void account(LiveTree& /*tree*/, const Node& /*node*/, Cost /*before*/) {}
};

/// Carries changes up the graph until every block agrees with its children.
///
/// Every move weakens what it carries, so there is only one such state, whatever the order of
/// the work. Plain iteration finds it at once where there is no cycle, but a cycle that has lost
/// its support would retreat one ply at a time for ever. So a block that keeps retreating is
/// held at "unsupported". When all is quiet nothing is overrated; the held blocks are let go, and
/// from there quantities only advance.
template <class Rule>
class Wave {
  using Quantity = typename Rule::Quantity;

 public:
  explicit Wave(LiveTree& tree) : tree_{tree}, shard_{tree.shard}, mail_{tree.comm} {}

  void settle() {
    run_until_quiet();
    for (const BlockIndex block : held_) {
      shard_.node(block).changes = 1;
      (tree_.*Rule::kDoubts).push_back(block);
      shard_.node(block).*Rule::kInDoubt = true;
    }
    run_until_quiet();
    for_each_ahead(
        changed_, [&](const Change& change) { prefetch(&shard_.node(change.block)); },
        [&](const Change& change) {
          shard_.node(change.block).changes = 0;
          Rule::account(tree_, shard_.node(change.block), change.before);
        });
  }

 private:
  struct Update {
    BlockIndex block;
    Quantity quantity;
    std::uint32_t slot;
  };
  struct Change {
    BlockIndex block;
    Quantity before;
  };
  static constexpr std::uint8_t kHeld = 5;

  void run_until_quiet() {
    for (revise_doubted(); mail_.deliver(); revise_doubted()) {
      const auto link_of = [&](const Update& update) -> Link& {
        return shard_.links(shard_.node(update.block))[update.slot];
      };
      for_each_ahead(
          mail_.inbox(), [&](const Update& update) { prefetch(&shard_.node(update.block)); },
          [&](const Update& update) { prefetch(&link_of(update)); },
          [&](const Update& update) {
            Rule::receive(tree_, update.block, link_of(update), update.quantity);
          });
    }
  }

  void revise_doubted() {
    std::vector<BlockIndex>& doubts = tree_.*Rule::kDoubts;
    for_each_ahead(
        doubts, [&](BlockIndex block) { prefetch(&shard_.node(block)); },
        [&](BlockIndex block) {
          prefetch_all(shard_.links(shard_.node(block)));
          prefetch(shard_.parents(shard_.node(block)).data());
        },
        [&](BlockIndex block) { revise(block); });
    doubts.clear();
  }

  void revise(BlockIndex block) {
    Node& node = shard_.node(block);
    node.*Rule::kInDoubt = false;
    if (node.changes == kHeld) return;
    const Quantity before = node.*Rule::kInNode;
    Quantity after = Rule::derive(tree_, node);
    if (after == before) return;

    if (node.changes == 0) {
      changed_.push_back({block, before});
      node.changes = 1;
    }
    if (Rule::is_retreat(before, after) && ++node.changes == kHeld) {
      held_.push_back(block);
      after = Rule::kUnsupported;
    }
    node.*Rule::kInNode = after;
    for (const Parent& parent : shard_.parents(node)) {
      mail_.post(parent.rank, {parent.block, after, parent.slot});
    }
  }

  LiveTree& tree_;
  Shard& shard_;
  Mail<Update> mail_;
  std::vector<Change> changed_;
  std::vector<BlockIndex> held_;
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
  Wave<ValueRule>{tree}.settle();
  Wave<CostRule>{tree}.settle();
}

}  // namespace banyan
