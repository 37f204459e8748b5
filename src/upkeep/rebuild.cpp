#include "banyan/upkeep/rebuild.hpp"

#include <fmt/format.h>

#include <set>

#include "banyan/eval/make_evaluator.hpp"
#include "banyan/eval/trusted_engines.hpp"
#include "banyan/grow/backup.hpp"
#include "banyan/grow/expand.hpp"
#include "banyan/grow/link.hpp"
#include "banyan/upkeep/deep_check.hpp"

namespace banyan {
namespace {

void salvage_each(const TreeView& damaged,
                  const std::function<void(Partition, const StoredBlock&)>& visit) {
  const PartitionRange range = damaged.partitions();
  for (std::uint32_t number = range.first; number < range.end; ++number) {
    const PartFile& file = damaged.file_of(number);
    file.salvage(number, [&](const StoredBlock& block) { visit(number, block); });
    if (number % 128 == 0) file.release_pages();
  }
}

class Rebuilder {
 public:
  Rebuilder(LiveTree& tree, const TreeView& damaged, const TreeView* older)
      : tree_{tree}, comm_{tree.comm}, damaged_{damaged}, older_{older} {}

  Rebuilt run() {
    comm_.together([&] { take_survivors(); });
    look_for_named();
    comm_.together([&] { expand_lost(); });
    Linker{tree_, manifest().settings.chess960}.link(0);
    back_up(tree_);
    return {comm_.sum(counts_.survived), comm_.sum(counts_.restored),
            comm_.sum(counts_.expanded_again), comm_.sum(counts_.records_calculated)};
  }

 private:
  [[nodiscard]] const Manifest& manifest() const { return damaged_.manifest(); }

  /// Its links wait as leaves, since no stored address holds any longer.
  void take(const StoredBlock& block, const Position& position, Layout layout) {
    std::array<Leaf, 256> leaves;
    std::uint8_t move = 0;
    for (const Record record : block.records) {
      const bool is_leaf = layout.is_leaf(record);
      if (!is_leaf) named_.push_back({tree_.shard.size(), move});
      leaves[move++] = is_leaf ? layout.as_leaf(record) : Leaf::estimate(Layout::score(record));
    }
    plant(tree_, block.entry->position, key_of(position), position.side_to_move(),
          std::span{leaves}.first(move), block.entry->evaluator);
  }

  void take_survivors() {
    std::vector<Position> wanted = manifest().roots;
    std::optional<std::pair<Partition, PackedPosition>> last;
    salvage_each(damaged_, [&](Partition partition, const StoredBlock& block) {
      const ExaminedBlock examined{manifest(), partition, block};
      if (!examined.position || examined.moves.empty()) return;
      // Entries that keep rising cannot hold a position twice.
      const std::pair place{partition, block.entry->position};
      if (!examined.flaw.empty() || place <= last) return wanted.push_back(*examined.position);
      last = place;
      take(block, *examined.position, manifest().settings.layout);
    });
    counts_.survived = tree_.shard.size();
    tree_.shard.index_new_blocks();
    look_for(bud_positions(tree_, wanted).buds);
  }

  /// Collective. A restored block names more.
  void look_for_named() {
    constexpr std::size_t kAtOnce = 1 << 16;
    while (comm_.any(!named_.empty())) {
      const std::size_t count = std::min(named_.size(), kAtOnce);
      const Batch batch = bud_leaves(tree_, std::span{named_}.last(count));
      named_.resize(named_.size() - count);
      comm_.together([&] { look_for(batch.buds); });
    }
  }

  void look_for(std::span<const Bud> buds) {
    for (const Bud& bud : buds) {
      if (!tree_.shard.find(bud.position, bud.key) && !restore(bud)) lost_.insert(bud);
    }
    tree_.shard.index_new_blocks();
  }

  bool restore(const Bud& bud) {
    if (older_ == nullptr) return false;
    const Position position = unpack(bud.position);
    try {
      const auto block = older_->find(position);
      if (!block ||
          !ExaminedBlock{older_->manifest(), partition_of(bud.key), *block}.flaw.empty()) {
        return false;
      }
      take(*block, position, older_->manifest().settings.layout);
    } catch (const Damage&) {
      return false;
    }
    counts_.restored += 1;
    return true;
  }

  void expand_lost() {
    // An engine is started only if there is work for it.
    if (!lost_.empty()) require_trusted_engine(manifest().scoring);
    const auto evaluator =
        lost_.empty() ? nullptr : make_evaluator(manifest().scoring, manifest().settings.chess960);
    for (const Bud& bud : lost_) {
      const Position position = unpack(bud.position);
      const MoveList moves = legal_moves(position);
      if (moves.empty()) continue;
      std::vector<Leaf> leaves(moves.size());
      evaluator->score_moves(position, moves, leaves);
      plant(tree_, bud.position, bud.key, position.side_to_move(), leaves,
            manifest().evaluators.size() - 1);
      counts_.expanded_again += 1;
      counts_.records_calculated += moves.size();
    }
    tree_.shard.index_new_blocks();
    require_addresses();
  }

  /// The older checkpoint may bring back what a cleanup has since removed.
  void require_addresses() const {
    const PartitionRange range = tree_.shard.partitions();
    for (std::uint32_t number = range.first; number < range.end; ++number) {
      if (tree_.shard.records_in(number) <= manifest().settings.layout.partition_capacity())
        continue;
      throw Error{Fault::kMachine, fmt::format("partition {} has no addresses left", number),
                  "Move the older checkpoint out of the tree, then run the command again."};
    }
  }

  LiveTree& tree_;
  const Comm& comm_;
  const TreeView& damaged_;
  const TreeView* older_;
  std::vector<OpenLeaf> named_;  ///< Links whose block has not been looked for yet.
  std::set<Bud> lost_;
  Rebuilt counts_;
};

}  // namespace

Rebuilt rebuild(LiveTree& tree, const TreeView& damaged, const TreeView* older) {
  return Rebuilder{tree, damaged, older}.run();
}

std::vector<Position> parentless_positions(const Comm& comm, const TreeView& damaged) {
  Mail<PackedPosition> mail{comm};
  salvage_each(damaged, [&](Partition /*partition*/, const StoredBlock& block) {
    if (block.entry->parents != 0) return;
    for (int rank = 0; rank < comm.size(); ++rank) mail.post(rank, block.entry->position);
  });
  mail.deliver();
  std::ranges::sort(mail.inbox());
  std::vector<Position> positions;
  for (const PackedPosition& packed : mail.inbox()) {
    if (const auto position = unpack_checked(packed)) positions.push_back(*position);
  }
  return positions;
}

}  // namespace banyan
