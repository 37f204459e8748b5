#include "banyan/grow/select.hpp"

#include <algorithm>
#include <array>

#include "banyan/base/bucket_queue.hpp"
#include "banyan/base/prefetch.hpp"
#include "banyan/cluster/mail.hpp"
#include "banyan/grow/backup.hpp"

namespace banyan {
namespace {

using CostScale = LogScale<6>;

/// A best-first search from the roots. Each block knows the cheapest leaf below it, so the search
/// enters only blocks that lead to a leaf within the bound, which falls as leaves are found.
class Search {
 public:
  Search(LiveTree& tree, Cost cheapest, std::uint64_t batch)
      : tree_{tree},
        shard_{tree.shard},
        cheapest_{cheapest},
        batch_{batch},
        mail_{tree.comm, Load::kLight} {}

  void run(std::span<const BlockIndex> roots) {
    for (const BlockIndex root : roots) visit({root, 0});
    const auto receive = [&] {
      for_each_ahead(
          mail_.inbox(), [&](const Step& step) { prefetch_block(step.block); },
          [&](const Step& step) { prefetch_moves(step.block, step.cost); },
          [&](const Step& step) { visit(step); });
    };
    while (true) {
      tighten_bound();
      if (!mail_.deliver(post_cheapest(steps_for_an_exchange()))) return;
      mail_.receive_and_relay(receive, [&](std::size_t quota) { return post_cheapest(quota); });
    }
  }

  /// The bound lets in a few leaves too many; this keeps the cheapest.
  std::vector<OpenLeaf> harvest() {
    std::vector<OpenLeaf> leaves;
    std::vector<std::uint64_t> ranks;
    for_each_ahead(
        visited_, [&](BlockIndex block) { prefetch_block(block); },
        [&](BlockIndex block) { prefetch(shard_.leaves(shard_.block(block)).data()); },
        [&](BlockIndex block) {
          shard_.node(block).noted = false;
          for_each_leaf_in_bound(block, shard_.node(block).note, [&](std::uint8_t move, Cost cost) {
            leaves.push_back({block, move});
            ranks.push_back(std::uint64_t{cost} << 32 | tie_break(shard_.block(block).key, move));
          });
        });
    const std::uint64_t last = nth_smallest(tree_.comm, ranks, batch_);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < leaves.size(); ++i) {
      if (ranks[i] <= last) leaves[kept++] = leaves[i];
    }
    leaves.resize(kept);
    return leaves;
  }

 private:
  struct Step {
    BlockIndex block;
    Cost cost;  ///< Of the path to the block.
  };
  struct AddressedStep {
    Step step;
    Partition partition;
  };

  static std::uint32_t tie_break(Key key, std::uint8_t move) {
    return static_cast<std::uint32_t>(key) + move;
  }

  void prefetch_block(BlockIndex block) const {
    prefetch(&shard_.node(block));
    prefetch(&shard_.block(block).first_leaf);
  }
  void prefetch_moves(BlockIndex block, Cost reached) const {
    const Node& node = shard_.node(block);
    prefetch_all(shard_.links(node));
    if (has_leaf_in_bound(node, reached)) prefetch_all(shard_.leaves(shard_.block(block)));
  }

  [[nodiscard]] bool has_leaf_in_bound(const Node& node, Cost reached) const {
    return add_costs(reached, cost_of_own_leaves(tree_.steering, node)) <= bound_;
  }

  template <class Visit>
  void for_each_leaf_in_bound(BlockIndex block, Cost reached, Visit visit_leaf) const {
    const Node& node = shard_.node(block);
    if (!has_leaf_in_bound(node, reached)) return;
    // A proven score is one off from its negation, hence the 1.
    const int limit =
        tree_.steering.most_loss_within(node.side, bound_ - reached) - node.value.score() + 1;
    const std::span<const Leaf> leaves = shard_.leaves(shard_.block(block));
    std::array<std::uint8_t, 256> moves;
    std::size_t count = 0;
    for (std::size_t move = 0; move < leaves.size(); ++move) {
      moves[count] = static_cast<std::uint8_t>(move);
      count += leaves[move].is_open_within(limit) ? 1 : 0;
    }
    for (const std::uint8_t move : std::span{moves}.first(count)) {
      const Cost cost =
          add_costs(reached, cost_of_move(tree_.steering, node, leaves[move].score()));
      if (cost <= bound_) visit_leaf(move, cost);
    }
  }

  /// A block's note is the cost of the cheapest path found to it.
  void visit(const Step& step) {
    Node& node = shard_.node(step.block);
    if (!node.noted) {
      visited_.push_back(step.block);
    } else if (step.cost < node.note) {
      for_each_leaf_in_bound(step.block, node.note,
                             [&](auto, Cost cost) { --found_[level(cost)]; });
    } else {
      return;
    }
    node.noted = true;
    node.note = step.cost;
    for_each_leaf_in_bound(step.block, step.cost, [&](auto, Cost cost) { ++found_[level(cost)]; });
    for (const Link& link : shard_.links(node)) {
      const Cost path =
          add_costs(step.cost, cost_of_move(tree_.steering, node, link.value.score()));
      const Cost cheapest_leaf = add_costs(path, link.cost);
      if (cheapest_leaf > bound_) continue;
      waiting_.push(level(cheapest_leaf), {{link.child, path}, link.partition});
    }
  }

  [[nodiscard]] int level(Cost cost) const { return CostScale::level(cost - cheapest_); }

  void tighten_bound() {
    std::vector<std::uint64_t> found(found_.begin(), found_.begin() + last_level_);
    tree_.comm.sum_each(found);
    std::uint64_t total = 0;
    for (int level = 0; level < last_level_; ++level) {
      total += found[level];
      if (total >= batch_) last_level_ = level;
    }
    bound_ = std::min(add_costs(cheapest_, CostScale::highest_in(last_level_)), kNoOpenLeaf - 1);
  }

  /// A few at a time, so that the bound falls before dear steps are taken.
  [[nodiscard]] std::uint64_t steps_for_an_exchange() const {
    // Many ranks lose more by meeting often than by a few steps too many.
    const int shares = tree_.comm.size() < 16 ? 16 : 8;
    return 32 + (batch_ / tree_.comm.size() + visited_.size()) / shares;
  }

  /// Says if any step within the bound remains.
  bool post_cheapest(std::uint64_t quota) {
    for (std::uint64_t posted = 0; waiting_.first_level() <= last_level_; ++posted) {
      if (posted == quota) return true;
      const AddressedStep next = waiting_.pop();
      mail_.post(tree_.owner(next.partition), next.step);
    }
    return false;
  }

  LiveTree& tree_;
  Shard& shard_;
  Cost cheapest_;
  std::uint64_t batch_;
  int last_level_ = CostScale::kLevels - 1;
  Cost bound_ = kNoOpenLeaf - 1;
  std::array<std::uint64_t, CostScale::kLevels> found_{};  ///< Leaves, by their level.
  BucketQueue<AddressedStep, CostScale::kLevels> waiting_;
  std::vector<BlockIndex> visited_;
  Mail<Step> mail_;
};

}  // namespace

std::uint64_t batch_size(const Steering& steering, const Tally& total) {
  // Where transpositions abound, a round stirs much of the tree whatever it adds, so it adds more.
  const std::uint64_t blocks = total[Tally::kExpanded];
  const std::uint64_t links = total[Tally::kLinks];
  std::uint64_t size = std::max(3 * blocks, links) - 2 * blocks;
  // So it does where a leaf has few moves to add, once the tree has outgrown the caches.
  if (blocks >= 1 << 20) {
    size = std::max<std::uint64_t>(size, __uint128_t{10} * links * blocks / total[Tally::kStored]);
  }
  return std::min(std::max(size * steering.batch_per_mille / 1000, steering.batch_floor),
                  steering.batch_cap);
}

std::vector<OpenLeaf> select_leaves(LiveTree& tree, std::span<const BlockIndex> roots,
                                    std::uint64_t batch) {
  const Stopwatch timing{tree.phase_times[Effort::kSelect]};
  Cost cheapest = kNoOpenLeaf;
  for (const BlockIndex root : roots) cheapest = std::min(cheapest, tree.shard.node(root).cost);
  Search search{tree, static_cast<Cost>(tree.comm.min(cheapest)), batch};
  search.run(roots);
  return search.harvest();
}

}  // namespace banyan
