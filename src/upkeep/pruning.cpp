#include "banyan/upkeep/pruning.hpp"

#include "banyan/upkeep/compaction.hpp"

namespace banyan {

Pruning::Pruning(const Comm& comm, const TreeView& share, std::span<const Position> roots,
                 std::optional<int> limit)
    : comm_{comm}, share_{share}, graph_{comm, share}, kept_{graph_.mark(roots)} {
  // Equally good moves stay too. As a leaf, one would be nearer, and take the best line's place.
  // So no cut changes a value: any other block that stays has its best moves within the limit.
  if (limit) {
    graph_.spread(kept_, [](const LinkGraph::Vertex& parent, Score child) {
      return backed_up(child) == parent.value.score();
    });
  }
  graph_.spread(kept_, [most = limit.value_or(kMate)](const LinkGraph::Vertex&, Score child) {
    return std::abs(child) <= most;
  });

  for (BlockIndex block = 0; block < graph_.size(); ++block) {
    dropped_blocks_ += kept_[block] ? 0 : 1;
    dropped_records_ += kept_[block] ? 0 : graph_[block].move_count;
  }
  dropped_blocks_ = comm.sum(dropped_blocks_);
  dropped_records_ = comm.sum(dropped_records_);
}

bool Pruning::keeps(const Position& position) const {
  const auto block = graph_.find(position);
  return comm_.any(block && kept_[*block]);
}

void Pruning::write(CheckpointDraft& draft) {
  write_compacted(comm_, share_, graph_, kept_, draft);
}

}  // namespace banyan
