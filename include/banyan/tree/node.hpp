#pragma once

#include <cstdint>
#include <limits>

#include "banyan/chess/packed.hpp"
#include "banyan/tree/address.hpp"
#include "banyan/tree/key_index.hpp"
#include "banyan/tree/steering.hpp"
#include "banyan/tree/value.hpp"

namespace banyan {

/// A move to an expanded position, with a copy of what its parent must know about that child.
struct Link {
  Value value;  ///< For the side to move in the child.
  Cost cost;    ///< Of the cheapest open leaf below the child.
  BlockIndex child;
  std::uint32_t offset;
  Partition partition;
  std::uint8_t move_count;
  std::uint8_t move;  ///< Its place among the parent's moves.
};
static_assert(sizeof(Link) == 20);

/// The way back along a link.
struct Parent {
  BlockIndex block;
  std::uint16_t rank;
  std::uint8_t slot;  ///< Among that block's links.
};
static_assert(sizeof(Parent) == 8);

/// What the waves of selection and backup read of a block.
struct Node {
  static constexpr Score kNoLeaf = std::numeric_limits<Score>::max();

  Value value;
  Cost cost;           ///< Of the cheapest open leaf below.
  std::uint32_t note;  ///< The running wave's, if it has set `noted`.
  std::uint32_t links;
  std::uint32_t parents;
  std::uint16_t parent_count;
  Score best_leaf;  ///< The lowest of the leaves' scores, since they are the opponent's.
  Score best_open;
  std::uint8_t link_count;
  Color side;
  bool noted;
  bool stale_value;
  bool stale_cost;
};
static_assert(sizeof(Node) == 32, "two to a cache line");

/// The rest of a block, read only to expand, link and store it.
struct Block {
  PackedPosition position;
  Key key;
  std::uint64_t first_leaf;
  std::uint32_t offset;
  std::uint8_t move_count;
  std::uint8_t evaluator;  ///< Which of the tree's evaluators scored its leaves.

  [[nodiscard]] Address address() const { return {partition_of(key), offset}; }
};
static_assert(sizeof(Block) == 48);

}  // namespace banyan
