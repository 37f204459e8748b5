#pragma once

#include <string_view>

#include "banyan/chess/movegen.hpp"
#include "banyan/tree/node.hpp"
#include "banyan/upkeep/problems.hpp"

namespace banyan {

/// A stored block, held against the rules of chess without a look at any other.
class ExaminedBlock {
 public:
  ExaminedBlock(const Manifest& manifest, Partition partition, const StoredBlock& block);

  std::optional<Position> position;  ///< If it is legal and belongs in the partition.
  MoveList moves;
  std::string_view flaw;  ///< Empty if there is none.
  Score lowest_leaf = Node::kNoLeaf;
  Score lowest_open = Node::kNoLeaf;

  /// The places of its links among its records.
  [[nodiscard]] std::span<const std::uint16_t> linked() const {
    return {linked_.data(), link_count_};
  }

 private:
  /// False if a leaf is impossible.
  bool read_records(Layout layout, std::span<const Record> records);

  std::array<std::uint16_t, 256> linked_;
  std::size_t link_count_ = 0;
};

/// Collective. Examines every block, follows every link, and checks that each value is the best of
/// its moves'. Values have one fixed point only, so that proves them the minimax. The census of
/// the share must be complete.
void check_deeply(const Comm& comm, const TreeView& share, Problems& problems);

}  // namespace banyan
