#pragma once

#include "banyan/cluster/comm.hpp"
#include "banyan/store/tree_directory.hpp"

namespace banyan {

struct WidenResult {
  Manifest manifest;
  bool was_wide = false;
};

/// Collective. Writes a checkpoint with 42-bit addresses, a partition at a time.
[[nodiscard]] WidenResult widen(const Comm& comm, const TreeDirectory& directory);

}  // namespace banyan
