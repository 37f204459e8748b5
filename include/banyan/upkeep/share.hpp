#pragma once

#include <functional>

#include "banyan/cluster/comm.hpp"
#include "banyan/store/tree_view.hpp"

namespace banyan {

[[nodiscard]] inline PartitionRange own_partitions(const Comm& comm) {
  return partitions_of(comm.rank(), comm.size());
}

/// Collective. Gives every rank the manifest that the leader reads.
[[nodiscard]] Manifest share_manifest(const Comm& comm, const std::function<Manifest()>& read);

/// Collective. This rank's share of the newest checkpoint, to scan while the tree grows on. All
/// ranks get the same checkpoint.
[[nodiscard]] TreeView open_share(const Comm& comm, const TreeDirectory& directory);

}  // namespace banyan
