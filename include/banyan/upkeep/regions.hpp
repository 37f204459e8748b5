#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "banyan/cluster/comm.hpp"
#include "banyan/store/tree_view.hpp"

namespace banyan {

/// The drawn positions that share a size of region, a distance or a material.
struct DrawClass {
  std::uint64_t key;
  std::uint64_t regions;  ///< That reach into the class.
  std::uint64_t positions;
  std::uint64_t proven;
};

/// The drawn positions that roots reach, expanded or final, each counted once. A region is a set of
/// them that moves connect. A draw is proven if it stays one whichever side wins every open leaf.
struct DrawRegions {
  std::uint64_t regions = 0;
  std::uint64_t positions = 0;
  std::uint64_t proven = 0;
  std::uint64_t largest = 0;   ///< The positions in the largest region.
  std::uint64_t isolated = 0;  ///< Regions of one position.
  // In the order of their keys.
  std::vector<DrawClass> by_size;      ///< A power of two, for the sizes from it up to the next.
  std::vector<DrawClass> by_distance;  ///< Plies from the nearest root.
  std::vector<DrawClass> by_material;  ///< A material_signature.

  /// Under their names in JSON and in regions.h5.
  [[nodiscard]] std::array<std::pair<const char*, std::uint64_t>, 5> totals() const {
    return {{{"regions", regions},
             {"drawn_positions", positions},
             {"proven_draws", proven},
             {"largest_region", largest},
             {"isolated_draws", isolated}}};
  }
};

/// Collective, on each rank's share of a checkpoint that is known to be sound. Only the leader gets
/// the result.
[[nodiscard]] DrawRegions measure_regions(const Comm& comm, const TreeView& share);

/// Adds them to the tree's regions.h5, in place of any that it has for this checkpoint.
void save_regions(const TreeDirectory& directory, const Manifest& manifest,
                  const DrawRegions& regions);

}  // namespace banyan
