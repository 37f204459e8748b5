#pragma once

#include <vector>

#include "banyan/cluster/comm.hpp"
#include "banyan/store/metrics.hpp"
#include "banyan/tree/shard.hpp"
#include "banyan/tree/tally.hpp"

namespace banyan {

/// A tree in the memory of a job's ranks, as one of them sees it. The phases of a round work on it.
struct LiveTree {
  LiveTree(const Comm& ranks, const Steering& settings)
      : comm{ranks}, steering{settings}, shard{partitions_of(ranks.rank(), ranks.size())} {}

  [[nodiscard]] Rank owner(Partition partition) const { return owner_of(partition, comm.size()); }
  [[nodiscard]] Rank owner(Key key) const { return owner(partition_of(key)); }

  /// The counts of the whole tree. Collective.
  [[nodiscard]] Tally total() const {
    Tally sum = tally;
    comm.sum_each(sum.counts());
    return sum;
  }

  /// Asks the next backup to look at a block again.
  void doubt_value(BlockIndex block) { enlist(stale_values, shard.node(block).stale_value, block); }
  void doubt_cost(BlockIndex block) { enlist(stale_costs, shard.node(block).stale_cost, block); }

  const Comm& comm;
  Steering steering;
  Shard shard;
  Tally tally;
  std::array<Seconds, Effort::kPhases> phase_times{};  ///< Since the last snapshot.
  std::vector<BlockIndex> stale_values;
  std::vector<BlockIndex> stale_costs;

 private:
  static void enlist(std::vector<BlockIndex>& list, bool& listed, BlockIndex block) {
    if (!listed) list.push_back(block);
    listed = true;
  }
};

}  // namespace banyan
