#include "banyan/grow/rescore.hpp"

#include <algorithm>
#include <queue>

#include "banyan/cluster/mail.hpp"
#include "banyan/grow/backup.hpp"

namespace banyan {
namespace {

bool has_older_estimate(const Shard& shard, BlockIndex index, const EvaluatorSet& older) {
  const Block& block = shard.block(index);
  return older[block.evaluator] && std::ranges::any_of(shard.leaves(block), &Leaf::is_estimate);
}

/// Visits the blocks below the roots in bands of rising cost. No move costs less than a ply's
/// price, so within a band that wide, each block is reached by its cheapest path.
class Sweep {
 public:
  struct Arrival {
    Cost cost;
    BlockIndex block;
    Rank rank;

    auto operator<=>(const Arrival&) const = default;
  };

  Sweep(const LiveTree& tree, std::span<const BlockIndex> roots)
      : tree_{tree}, seen_(tree.shard.size()), mail_{tree.comm} {
    for (const BlockIndex root : roots) waiting_.push({0, root, tree.comm.rank()});
  }

  /// Collective. False if no block was left.
  bool visit_next_band(const std::function<void(const Arrival&)>& visit) {
    constexpr std::uint64_t kNone = ~std::uint64_t{0};
    const std::uint64_t start = tree_.comm.min(waiting_.empty() ? kNone : waiting_.top().cost);
    if (start == kNone) return false;
    const std::uint64_t end = start + tree_.steering.ply_price;
    for (; !waiting_.empty() && waiting_.top().cost < end; waiting_.pop()) {
      mail_.post(waiting_.top().rank, waiting_.top());
    }
    mail_.deliver();
    std::ranges::sort(mail_.inbox());
    for (const Arrival& arrival : mail_.inbox()) {
      if (seen_[arrival.block]) continue;
      seen_[arrival.block] = true;
      visit(arrival);
      const Node& node = tree_.shard.node(arrival.block);
      for (const Link& link : tree_.shard.links(node)) {
        const Cost step = cost_of_move(tree_.steering, node, link.value.score());
        waiting_.push({add_costs(arrival.cost, step), link.child, tree_.owner(link.partition)});
      }
    }
    return true;
  }

 private:
  const LiveTree& tree_;
  std::vector<bool> seen_;
  std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>> waiting_;
  Mail<Arrival> mail_;
};

}  // namespace

EvaluatorSet older_evaluators(const Manifest& manifest) {
  EvaluatorSet older;
  for (std::size_t i = 0; i < manifest.evaluators.size(); ++i) {
    older[i] = manifest.evaluators[i] != manifest.evaluators.back();
  }
  return older;
}

std::uint64_t count_older_blocks(const LiveTree& tree, const EvaluatorSet& older) {
  std::uint64_t count = 0;
  for (BlockIndex block = 0; block < tree.shard.size(); ++block) {
    count += has_older_estimate(tree.shard, block, older) ? 1 : 0;
  }
  return tree.comm.sum(count);
}

Batch bud_older_blocks(LiveTree& tree, std::span<const BlockIndex> roots,
                       const EvaluatorSet& older) {
  const Stopwatch timing{tree.phase_times[Effort::kSelect]};
  std::vector<BlockIndex> found;
  std::vector<std::uint64_t> ranks;
  std::uint64_t passed = 0;
  const auto visit = [&](const Sweep::Arrival& arrival) {
    if (!has_older_estimate(tree.shard, arrival.block, older)) {
      ++passed;
      return;
    }
    found.push_back(arrival.block);
    ranks.push_back(std::uint64_t{arrival.cost} << 32 |
                    static_cast<std::uint32_t>(tree.shard.block(arrival.block).key));
  };
  // Each round sweeps again over what is done, so its size grows with that.
  constexpr std::uint64_t kPassedForEach = 8;
  const Steering& steering = tree.steering;
  std::uint64_t wanted = 1;
  for (Sweep sweep{tree, roots};
       tree.comm.sum(found.size()) < wanted && sweep.visit_next_band(visit);) {
    wanted = std::min(std::max(tree.comm.sum(passed) / kPassedForEach, steering.batch_floor),
                      steering.batch_cap);
  }

  const std::uint64_t last = nth_smallest(tree.comm, ranks, wanted);
  Batch batch;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Block& block = tree.shard.block(found[i]);
    if (ranks[i] <= last) batch.buds.push_back({block.key, block.position});
  }
  return batch;
}

void replace_estimates(LiveTree& tree, const Batch& batch, std::uint8_t evaluator) {
  Shard& shard = tree.shard;
  std::span<const Leaf> fresh = batch.leaves;
  for (std::size_t i = 0; i < batch.buds.size(); ++i) {
    const auto [move_count, side] = batch.scored[i];
    const BlockIndex block = *shard.find(batch.buds[i].position, batch.buds[i].key);
    // What stays the same is taken off and put back alike.
    const auto count_leaves = [&, opponent = ~side](int times) {
      tree.tally.add_leaves(opponent, shard.leaves(shard.block(block)), times);
    };
    count_leaves(-1);
    shard.replace_estimates(block, fresh.first(move_count), evaluator);
    count_leaves(1);
    tree.doubt_value(block);
    tree.doubt_cost(block);
    fresh = fresh.subspan(move_count);
  }
}

}  // namespace banyan
