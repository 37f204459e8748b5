#pragma once

#include <optional>

#include "banyan/chess/movegen.hpp"
#include "banyan/chess/position.hpp"
#include "banyan/tree/leaf.hpp"

namespace banyan {

/// The leaf for `position` if the rules end the game there. Every evaluator asks this first.
[[nodiscard]] inline std::optional<Leaf> final_leaf(const Position& position) {
  if (!has_legal_move(position)) {
    return Leaf::final(position.in_check() ? LeafKind::kCheckmate : LeafKind::kStalemate);
  }
  if (position.insufficient_material()) return Leaf::final(LeafKind::kMaterial);
  return std::nullopt;
}

}  // namespace banyan
