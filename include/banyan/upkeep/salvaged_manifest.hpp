#pragma once

#include "banyan/upkeep/problems.hpp"

namespace banyan {

struct SalvagedManifest {
  Manifest manifest;
  /// Both copies are lost. The roots, settings and counts are those of an older checkpoint.
  bool is_borrowed = false;
};

/// Of the newest checkpoint, from whatever still describes it. Throws if nothing does.
[[nodiscard]] SalvagedManifest salvage_manifest(const TreeDirectory& directory, Problems& problems);

/// From either copy; nothing if both are damaged.
[[nodiscard]] std::optional<Manifest> read_either_manifest(const TreeDirectory& directory,
                                                           std::uint64_t number,
                                                           Problems& problems);

}  // namespace banyan
