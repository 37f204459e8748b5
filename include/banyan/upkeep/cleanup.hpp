#pragma once

#include <optional>
#include <string>
#include <vector>

#include "banyan/cluster/comm.hpp"
#include "banyan/store/tree_directory.hpp"

namespace banyan {

struct CleanupRequest {
  std::optional<int> above;
  std::vector<std::string> dropped_root_fens;
  bool dry_run = false;
};

struct CleanupResult {
  Manifest before;
  Manifest after;  ///< The same, if it was a dry run or there was nothing to drop.
  std::uint64_t dropped_roots = 0;
  std::uint64_t dropped_blocks = 0;
  std::uint64_t dropped_records = 0;  ///< Without the orphans, which all go.

  [[nodiscard]] bool drops_anything() const {
    return dropped_roots + dropped_blocks + before.tally[Tally::kOrphans] > 0;
  }
};

/// Collective. Writes a checkpoint without the orphans, and without what the request cuts off.
[[nodiscard]] CleanupResult clean_up(const Comm& comm, const TreeDirectory& directory,
                                     const CleanupRequest& request);

}  // namespace banyan
