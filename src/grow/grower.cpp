#include "banyan/grow/grower.hpp"

#include <algorithm>
#include <set>

#include "banyan/grow/backup.hpp"

namespace banyan {
namespace {

struct Choice {
  Value value;
  std::size_t move;
  bool is_linked;
};

Choice best_choice(const Shard& shard, BlockIndex block) {
  const Node& node = shard.node(block);
  const auto leaves = shard.leaves(shard.block(block));
  const auto best_leaf = std::ranges::find_if(leaves, [&](Leaf leaf) {
    return !leaf.is_expanded() && Value{leaf.score()}.backed_up() == node.value;
  });
  // The first in move order, as a reader of the checkpoint would choose.
  Choice choice{node.value, static_cast<std::size_t>(best_leaf - leaves.begin()), false};
  for (const Link& link : shard.links(node)) {
    if (link.value.backed_up() == node.value && link.move < choice.move) {
      choice = {node.value, link.move, true};
    }
  }
  return choice;
}

}  // namespace

Grower::Grower(LiveTree& tree, const Settings& settings, Scorer& scorer,
               std::uint8_t evaluator_number)
    : tree_{tree},
      scorer_{scorer},
      evaluator_number_{evaluator_number},
      partition_capacity_{settings.partition_capacity()},
      linker_{tree, settings.chess960} {}

RoundResult Grower::set_roots(std::span<const Position> roots, const Interrupted& interrupted) {
  const RoundResult result = expand_positions(roots, interrupted);
  own_roots_.clear();
  for (const Position& root : roots) {
    if (const auto block = tree_.shard.find(root)) own_roots_.push_back(*block);
  }
  return result;
}

void Grower::set_focus(std::span<const Position> focus) {
  focus_.clear();
  for (const Position& position : focus) {
    const auto block = tree_.shard.find(position);
    if (tree_.comm.any(block.has_value())) focus_.emplace_back(block ? 1 : 0, block.value_or(0));
  }
}

RoundResult Grower::expand_positions(std::span<const Position> positions,
                                     const Interrupted& interrupted) {
  return expand(bud_positions(tree_, positions), interrupted);
}

bool Grower::has_open_leaf(std::span<const BlockIndex> own_blocks) const {
  return tree_.comm.any(std::ranges::any_of(
      own_blocks, [&](BlockIndex block) { return tree_.shard.node(block).cost != kNoOpenLeaf; }));
}

bool Grower::is_exhausted() const {
  if (focus_.empty()) return !has_open_leaf(own_roots_);
  return std::ranges::none_of(focus_, [this](const auto& end) { return has_open_leaf(end); });
}

RoundResult Grower::run_round(const Interrupted& interrupted) {
  if (is_exhausted()) return RoundResult::kExhausted;
  const std::uint64_t leaves = batch_size(tree_.steering, tree_.total());
  std::vector<OpenLeaf> selected;
  if (focus_.empty()) selected = select_leaves(tree_, own_roots_, leaves);
  for (const std::vector<BlockIndex>& end : focus_) {
    if (!has_open_leaf(end)) continue;
    const std::uint64_t share = (leaves + focus_.size() - 1) / focus_.size();
    std::ranges::copy(select_leaves(tree_, end, share), std::back_inserter(selected));
  }
  Batch batch = bud_leaves(tree_, std::exchange(selected, {}));
  return expand(std::move(batch), interrupted);
}

RoundResult Grower::rescore_round(const EvaluatorSet& older, const Interrupted& interrupted) {
  Batch batch = bud_older_blocks(tree_, own_roots_, older);
  if (!tree_.comm.any(!batch.buds.empty())) return RoundResult::kExhausted;
  if (!score(batch, interrupted)) return RoundResult::kInterrupted;
  rescored_ += tree_.comm.sum(batch.buds.size());
  replace_estimates(tree_, batch, evaluator_number_);
  back_up(tree_);
  return RoundResult::kGrew;
}

bool Grower::score(Batch& batch, const Interrupted& interrupted) {
  const Stopwatch timing{tree_.phase_times[Effort::kEvaluate]};
  return scorer_.score(batch, interrupted);
}

RoundResult Grower::expand(Batch batch, const Interrupted& interrupted) {
  if (!score(batch, interrupted)) return RoundResult::kInterrupted;
  if (tree_.comm.any(!has_addresses_for(tree_.shard, batch, partition_capacity_))) {
    return RoundResult::kOutOfAddresses;
  }
  const BlockIndex first_new = tree_.shard.size();
  plant(tree_, batch, evaluator_number_);
  batch = {};
  linker_.link(first_new);
  back_up(tree_);
  return RoundResult::kGrew;
}

Variation best_variation(const LiveTree& tree, Position position, int max_plies) {
  Variation variation;
  std::set<PackedPosition> seen;
  for (Choice choice{.is_linked = true};
       choice.is_linked && max_plies-- > 0 && seen.insert(pack(position)).second;) {
    if (const auto block = tree.shard.find(position)) choice = best_choice(tree.shard, *block);
    tree.comm.broadcast(choice, tree.owner(key_of(position)));
    if (variation.moves.empty()) variation.score = choice.value.score();
    variation.moves.push_back(legal_moves(position)[choice.move]);
    position = position.after(variation.moves.back());
  }
  return variation;
}

}  // namespace banyan
