#pragma once

#include "banyan/upkeep/inspect.hpp"
#include "banyan/upkeep/rebuild.hpp"

namespace banyan {

struct Repair {
  Inspection before;
  /// The rest is set only if that found problems.
  Rebuilt blocks;
  std::uint64_t new_orphan_blocks = 0;
  bool is_history_lost = false;  ///< On the leader only, as is the folder.
  Path damaged_folder;

  /// How many fewer blocks there are than the manifest counted.
  [[nodiscard]] std::uint64_t lost_blocks() const {
    const std::uint64_t saved = blocks.survived + blocks.restored + blocks.expanded_again;
    return std::max(saved, before.manifest.tally[Tally::kExpanded]) - saved;
  }
};

/// Collective. Inspects deeply, and if need be writes a sound checkpoint from all that is left.
[[nodiscard]] Repair repair(const Comm& comm, const TreeDirectory& directory);

}  // namespace banyan
