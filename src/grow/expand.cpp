#include "banyan/grow/expand.hpp"

#include <algorithm>
#include <boost/sort/spreadsort/integer_sort.hpp>

#include "banyan/base/prefetch.hpp"
#include "banyan/base/units.hpp"
#include "banyan/cluster/mail.hpp"
#include "banyan/grow/backup.hpp"

namespace banyan {
namespace {

Batch batch_of(std::span<Bud> buds) {
  boost::sort::spreadsort::integer_sort(
      buds.begin(), buds.end(), [](const Bud& bud, unsigned shift) { return bud.key >> shift; });
  return {.buds = {buds.begin(), std::unique(buds.begin(), buds.end())}};
}

void score(Batch& batch, const Bud& bud, Evaluator& evaluator) {
  const Position position = unpack(bud.position);
  const MoveList moves = legal_moves(position);
  batch.scored.push_back({static_cast<std::uint8_t>(moves.size()), position.side_to_move()});
  batch.leaves.resize(batch.leaves.size() + moves.size());
  evaluator.score_moves(position, moves, std::span{batch.leaves}.last(moves.size()));
}

}  // namespace

Batch bud_leaves(LiveTree& tree, std::span<const OpenLeaf> leaves) {
  const Stopwatch timing{tree.phase_times[Effort::kSelect]};
  Mail<Bud> mail{tree.comm};
  constexpr std::size_t kLead = 16;
  for (std::size_t i = 0; i < leaves.size();) {
    if (i + kLead < leaves.size()) prefetch(&tree.shard.block(leaves[i + kLead].block));
    const BlockIndex parent = leaves[i].block;
    const Block& block = tree.shard.block(parent);
    const Position position = unpack(block.position);
    const MoveList moves = legal_moves(position);
    for (; i < leaves.size() && leaves[i].block == parent; ++i) {
      const Move move = moves[leaves[i].move];
      const Key key = key_after(position, block.key, move);
      mail.post(tree.owner(key), {key, pack(position.after(move))});
    }
  }
  mail.deliver();
  return batch_of(mail.inbox());
}

Batch bud_positions(const LiveTree& tree, std::span<const Position> positions) {
  std::vector<Bud> buds;
  for (const Position& position : positions) {
    const Key key = key_of(position);
    if (tree.owner(key) == tree.comm.rank() && !tree.shard.find(position)) {
      buds.push_back({key, pack(position)});
    }
  }
  return batch_of(buds);
}

bool evaluate(const Comm& comm, Batch& batch, Evaluator& evaluator,
              const std::function<bool()>& interrupted) {
  // Ranks pause by the clock, not by a count, so that none waits for a slower one here.
  constexpr Seconds kBetweenPauses{0.2};
  constexpr std::size_t kTypicalMoves = 40;
  batch.leaves.reserve(batch.buds.size() * kTypicalMoves);
  const auto unfinished = [&] { return batch.scored.size() < batch.buds.size(); };
  while (true) {
    comm.together([&] {
      const auto pause = Clock::now() + kBetweenPauses;
      while (unfinished() && (batch.scored.size() % 16 != 0 || Clock::now() < pause)) {
        score(batch, batch.buds[batch.scored.size()], evaluator);
      }
    });
    if (!comm.any(unfinished())) return true;
    if (interrupted()) return false;
  }
}

bool has_addresses_for(const Shard& shard, const Batch& batch, std::uint32_t partition_capacity) {
  std::uint64_t used = 0;
  for (std::size_t i = 0; i < batch.buds.size(); ++i) {
    const Partition partition = partition_of(batch.buds[i].key);
    if (i == 0 || partition != partition_of(batch.buds[i - 1].key)) {
      used = shard.records_in(partition);
    }
    used += batch.scored[i].move_count;
    if (used > partition_capacity) return false;
  }
  return true;
}

void plant(LiveTree& tree, const Batch& batch, std::uint8_t evaluator) {
  const Stopwatch timing{tree.phase_times[Effort::kLink]};
  std::span<const Leaf> leaves = batch.leaves;
  for (std::size_t i = 0; i < batch.buds.size(); ++i) {
    const auto [move_count, side] = batch.scored[i];
    plant(tree, batch.buds[i].position, batch.buds[i].key, side, leaves.first(move_count),
          evaluator);
    leaves = leaves.subspan(move_count);
  }
  tree.shard.index_new_blocks();
}

}  // namespace banyan
