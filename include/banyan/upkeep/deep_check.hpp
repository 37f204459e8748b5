#pragma once

#include <string_view>

#include "banyan/chess/movegen.hpp"
#include "banyan/upkeep/problems.hpp"

namespace banyan {

/// A stored block, held against the rules of chess without a look at any other.
struct ExaminedBlock {
  ExaminedBlock(const Manifest& manifest, Partition partition, const StoredBlock& block);

  std::optional<Position> position;  ///< If it is legal and belongs in the partition.
  MoveList moves;
  std::string_view flaw;  ///< Empty if there is none.
};

/// Collective. Examines every block, follows every link, and checks that each value is the best of
/// its moves'. Values have one fixed point only, so that proves them the minimax. The census of
/// the share must be complete.
void check_deeply(const Comm& comm, const TreeView& share, Problems& problems);

}  // namespace banyan
