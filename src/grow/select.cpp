#include "banyan/grow/select.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "banyan/base/prefetch.hpp"
#include "banyan/cluster/mail.hpp"
#include "banyan/grow/backup.hpp"

namespace banyan {
namespace {

/// Groups costs by how far they lie above the cheapest: singly at first, then 16 groups an octave.
class CostBins {
 public:
  static constexpr int kCount = 528;

  explicit CostBins(Cost cheapest) : cheapest_{cheapest} {}

  [[nodiscard]] int bin(Cost cost) const {
    const Cost excess = cost - cheapest_;
    if (excess < kSingles) return static_cast<int>(excess);
    const int shift = static_cast<int>(std::bit_width(excess)) - 5;
    return kSingles + (shift - 3) * 16 + static_cast<int>((excess >> shift) - 16);
  }
  [[nodiscard]] Cost highest_in(int bin) const {
    const int coarse = bin - kSingles;
    const std::uint64_t excess =
        coarse < 0 ? bin : (std::uint64_t{17U + coarse % 16} << (coarse / 16 + 3)) - 1;
    return static_cast<Cost>(std::min<std::uint64_t>(cheapest_ + excess, kNoOpenLeaf - 1));
  }

 private:
  static constexpr int kSingles = 128;
  Cost cheapest_;
};

/// A best-first search from the roots. Each block knows the cheapest leaf below it, so the search
/// enters only blocks that lead to a leaf within the bound, which falls as leaves are found.
class Search {
 public:
  Search(LiveTree& tree, Cost cheapest, std::uint64_t batch)
      : tree_{tree}, shard_{tree.shard}, bins_{cheapest}, batch_{batch}, mail_{tree.comm} {}

  void run(std::span<const BlockIndex> roots) {
    for (const BlockIndex root : roots) visit({root, 0});
    while (mail_.deliver(post_cheapest_steps())) {
      for_each_ahead(
          mail_.inbox(), [&](const Step& step) { prefetch_block(step.block); },
          [&](const Step& step) { prefetch_moves(step.block, step.cost); },
          [&](const Step& step) { visit(step); });
    }
  }

  /// Takes every leaf below the last bin, and fills the batch from that bin.
  std::vector<OpenLeaf> harvest() {
    std::vector<OpenLeaf> leaves;
    std::vector<std::uint64_t> ranks;
    for_each_ahead(
        visited_, [&](BlockIndex block) { prefetch_block(block); },
        [&](BlockIndex block) { prefetch(shard_.leaves(shard_.block(block)).data()); },
        [&](BlockIndex block) {
          const Cost reached = std::exchange(shard_.node(block).reached, kNoOpenLeaf);
          for_each_leaf_in_bound(block, reached, [&](std::uint8_t move, Cost cost) {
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
    std::uint8_t move = 0;
    for (const Leaf leaf : shard_.leaves(shard_.block(block))) {
      const Cost cost = add_costs(reached, cost_of_move(tree_.steering, node, leaf.score()));
      if (leaf.is_open() && cost <= bound_) visit_leaf(move, cost);
      ++move;
    }
  }

  void visit(const Step& step) {
    Node& node = shard_.node(step.block);
    if (step.cost >= node.reached) return;
    if (node.reached == kNoOpenLeaf) {
      visited_.push_back(step.block);
    } else {
      for_each_leaf_in_bound(step.block, node.reached,
                             [&](std::uint8_t, Cost cost) { --found_[bins_.bin(cost)]; });
    }
    node.reached = step.cost;
    for_each_leaf_in_bound(step.block, step.cost,
                           [&](std::uint8_t, Cost cost) { ++found_[bins_.bin(cost)]; });
    for (const Link& link : shard_.links(node)) {
      const Cost path =
          add_costs(step.cost, cost_of_move(tree_.steering, node, link.value.score()));
      const Cost cheapest_leaf = add_costs(path, link.cost);
      if (cheapest_leaf > bound_) continue;
      waiting_[bins_.bin(cheapest_leaf)].push_back({{link.child, path}, link.partition});
    }
  }

  void tighten_bound() {
    auto found = found_;
    tree_.comm.sum_each(std::span{found}.first(last_bin_ + 1));
    std::uint64_t total = 0;
    for (int bin = 0; bin < last_bin_; ++bin) {
      total += found[bin];
      if (total >= batch_) last_bin_ = bin;
    }
    bound_ = bins_.highest_in(last_bin_);
  }

  /// A few at a time, so that the bound falls before dear steps are taken. Says if any remain.
  bool post_cheapest_steps() {
    tighten_bound();
    std::uint64_t quota =
        std::max<std::uint64_t>(32, (batch_ / tree_.comm.size() + visited_.size()) / 8);
    for (int bin = 0; bin <= last_bin_; ++bin) {
      for (auto& steps = waiting_[bin]; !steps.empty(); steps.pop_back()) {
        if (quota-- == 0) return true;
        mail_.post(tree_.owner(steps.back().partition), steps.back().step);
      }
    }
    return false;
  }

  LiveTree& tree_;
  Shard& shard_;
  CostBins bins_;
  std::uint64_t batch_;
  int last_bin_ = CostBins::kCount - 1;
  Cost bound_ = bins_.highest_in(last_bin_);
  std::array<std::uint64_t, CostBins::kCount> found_{};
  std::array<std::vector<AddressedStep>, CostBins::kCount> waiting_;
  std::vector<BlockIndex> visited_;
  Mail<Step> mail_;
};

}  // namespace

std::uint64_t batch_size(const Steering& steering, const Tally& total) {
  // Where transpositions abound, a round stirs much of the tree whatever it adds, so it adds more.
  const std::uint64_t size = std::max(total[Tally::kExpanded], total[Tally::kLinks] / 2);
  return std::min(std::max(size * steering.batch_per_mille / 1000, steering.batch_floor),
                  steering.batch_cap);
}

std::vector<OpenLeaf> select_leaves(LiveTree& tree, std::span<const BlockIndex> roots,
                                    std::uint64_t batch) {
  Cost cheapest = kNoOpenLeaf;
  for (const BlockIndex root : roots) cheapest = std::min(cheapest, tree.shard.node(root).cost);
  Search search{tree, static_cast<Cost>(tree.comm.min(cheapest)), batch};
  search.run(roots);
  return search.harvest();
}

}  // namespace banyan
