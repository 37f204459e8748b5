#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "banyan/base/bucket_queue.hpp"
#include "banyan/base/prefetch.hpp"
#include "banyan/cluster/mail.hpp"
#include "banyan/grow/live_tree.hpp"

namespace banyan {

/// Carries changes up the graph until each block's quantity is what its moves give it.
///
/// Every move weakens what it carries, so there is one such state, whatever the order of the work.
/// Plain iteration would not reach it: a cycle keeps alive a quantity whose source has gone. So a
/// block that claims too much *retreats* to what its own leaves give, and *advances* again only
/// to a quantity stronger than every retreat still under way, which therefore rests on a leaf.
/// Working from the strongest down, a block retreats at most once and seldom advances twice.
///
/// The Rule says what the quantity is. Its level 0 is the strongest.
template <class Rule>
class Wave {
  using Quantity = typename Rule::Quantity;

 public:
  explicit Wave(LiveTree& tree) : tree_{tree}, shard_{tree.shard}, mail_{tree.comm, Load::kLight} {}

  /// Collective.
  void settle() {
    revise_doubted();
    for (int unsafe_level = 0;;) {
      const int strongest_retreat = retreats_.first_level();
      const bool busy = !retreats_.empty() || !advances_.empty();
      take_steps(unsafe_level, steps_for_an_exchange());
      const int signal = mail_.deliver_with_max(busy ? Rule::kLevels + 1 - strongest_retreat : 0);
      if (signal == 0) break;
      unsafe_level = Rule::kLevels + 1 - signal;
      mail_.receive_and_relay([&] { receive(); },
                              [&](std::size_t quota) { return take_steps(unsafe_level, quota); });
    }
    for_each_ahead(
        noted_, [&](const Noted& noted) { prefetch(&shard_.node(noted.block)); },
        [&](const Noted& noted) {
          shard_.node(noted.block).noted = false;
          Rule::account(tree_, noted.block, noted.before);
        });
  }

 private:
  struct Update {
    BlockIndex block;
    Quantity quantity;
    std::uint32_t slot;
  };
  struct Noted {
    BlockIndex block;
    Quantity before;
  };
  /// It lapses if the block's moves have since given it something else.
  struct Advance {
    BlockIndex block;
    Quantity to;
  };

  /// What the block's moves gave it when it was last revised.
  static Quantity derived(const Node& node) {
    return node.noted ? std::bit_cast<Quantity>(node.note) : node.*Rule::kInNode;
  }

  void revise_doubted() {
    std::vector<BlockIndex>& doubts = tree_.*Rule::kDoubts;
    for_each_ahead(
        doubts, [&](BlockIndex block) { prefetch(&shard_.node(block)); },
        [&](BlockIndex block) { prefetch_all(shard_.links(shard_.node(block))); },
        [&](BlockIndex block) { revise(block); });
    doubts.clear();
  }

  void revise(BlockIndex block) {
    Node& node = shard_.node(block);
    node.*Rule::kInDoubt = false;
    note(block, node, Rule::derive(tree_, node));
  }

  /// Queues the step that leads to what the block's moves now give it.
  void note(BlockIndex block, Node& node, Quantity now) {
    const Quantity held = node.*Rule::kInNode;
    const Quantity before = derived(node);
    if (now == before) return;
    if (!node.noted) noted_.push_back({block, held});
    node.noted = true;
    node.note = std::bit_cast<std::uint32_t>(now);
    if (!Rule::is_retreat(held, now)) {
      if (now != held) advances_.push(Rule::level(now), {block, now});
    } else if (!Rule::is_retreat(held, before)) {
      retreats_.push(Rule::level(held), block);
    }
  }

  /// Enough to be worth one, and few enough to keep the order.
  [[nodiscard]] std::size_t steps_for_an_exchange() const {
    return std::min(64 * tree_.comm.size(), 4096) + (retreats_.size() + advances_.size()) / 512;
  }

  /// Says if the quota has left a step that could be taken.
  bool take_steps(int unsafe_level, std::size_t quota) {
    advancing_.clear();
    while (advancing_.size() < quota && advances_.first_level() < unsafe_level) {
      advancing_.push_back(advances_.pop());
    }
    retreating_.clear();
    while (advancing_.size() + retreating_.size() < quota && !retreats_.empty()) {
      retreating_.push_back(retreats_.pop());
    }

    const auto prefetch_parents = [&](BlockIndex block) {
      prefetch_all(shard_.parents(shard_.node(block)));
    };
    for_each_ahead(
        advancing_, [&](const Advance& advance) { prefetch(&shard_.node(advance.block)); },
        [&](const Advance& advance) { prefetch_parents(advance.block); },
        [&](const Advance& advance) {
          Node& node = shard_.node(advance.block);
          if (derived(node) == advance.to && node.*Rule::kInNode != advance.to)
            set(node, advance.to);
        });
    for_each_ahead(
        retreating_, [&](BlockIndex block) { prefetch(&shard_.node(block)); }, prefetch_parents,
        [&](BlockIndex block) { retreat(block); });
    return !retreats_.empty() || advances_.first_level() < unsafe_level;
  }

  void retreat(BlockIndex block) {
    Node& node = shard_.node(block);
    const Quantity target = derived(node);
    if (!Rule::is_retreat(node.*Rule::kInNode, target)) return;
    set(node, Rule::without_links(tree_, node));
    if (node.*Rule::kInNode != target) advances_.push(Rule::level(target), {block, target});
  }

  void set(Node& node, Quantity quantity) {
    node.*Rule::kInNode = quantity;
    for (const Parent& parent : shard_.parents(node)) {
      mail_.post(parent.rank, {parent.block, quantity, parent.slot});
    }
  }

  void receive() {
    const auto link_of = [&](const Update& update) -> Link& {
      return shard_.links(shard_.node(update.block))[update.slot];
    };
    for_each_ahead(
        mail_.inbox(), [&](const Update& update) { prefetch(&shard_.node(update.block)); },
        [&](const Update& update) { prefetch(&link_of(update)); },
        [&](const Update& update) { receive(update.block, link_of(update), update.quantity); });
    revise_doubted();
  }

  /// Only if the best move has become worse must the others be read.
  void receive(BlockIndex block, Link& link, Quantity quantity) {
    Node& node = shard_.node(block);
    const auto [before, now] = Rule::update(tree_, block, link, quantity);
    if (node.*Rule::kInDoubt) return;
    if (Rule::is_better(now, derived(node))) {
      note(block, node, now);
    } else if (before == derived(node)) {
      node.*Rule::kInDoubt = true;
      (tree_.*Rule::kDoubts).push_back(block);
    }
  }

  LiveTree& tree_;
  Shard& shard_;
  Mail<Update> mail_;
  BucketQueue<BlockIndex, Rule::kLevels> retreats_;
  BucketQueue<Advance, Rule::kLevels> advances_;
  std::vector<BlockIndex> retreating_;
  std::vector<Advance> advancing_;
  std::vector<Noted> noted_;
};

}  // namespace banyan
