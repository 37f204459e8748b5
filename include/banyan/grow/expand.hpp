#pragma once

#include <functional>
#include <span>
#include <vector>

#include "banyan/eval/evaluator.hpp"
#include "banyan/grow/select.hpp"

namespace banyan {

/// A position that is about to get a block.
struct Bud {
  Key key;
  PackedPosition position;

  auto operator<=>(const Bud&) const = default;
};

/// Scored positions, not yet part of the tree.
struct Batch {
  struct Scored {
    std::uint8_t move_count;
    Color side;
  };

  std::vector<Bud> buds;  ///< Sorted, so that addresses do not depend on the order of the mail.
  std::vector<Scored> scored;
  std::vector<Leaf> leaves;
};

/// Collective. Sends the positions of the leaves to their owners, and returns those that came here.
[[nodiscard]] Batch bud_leaves(LiveTree& tree, std::span<const OpenLeaf> leaves);
/// Those of the positions that belong to this rank and have no block yet.
[[nodiscard]] Batch bud_positions(const LiveTree& tree, std::span<const Position> positions);

/// Collective. Scores every move of every bud. Now and then it asks `interrupted`, which is
/// collective too, and gives up with false if it says so.
[[nodiscard]] bool evaluate(const Comm& comm, Batch& batch, Evaluator& evaluator,
                            const std::function<bool()>& interrupted);

/// Whether each of this rank's partitions can take its share of the batch.
[[nodiscard]] bool has_addresses_for(const Shard& shard, const Batch& batch,
                                     std::uint32_t partition_capacity);

/// Gives each bud its block, unlinked.
void plant(LiveTree& tree, const Batch& batch, std::uint8_t evaluator);

}  // namespace banyan
