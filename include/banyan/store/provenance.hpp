#pragma once

#include <span>
#include <string>
#include <vector>

#include "banyan/store/analysis.hpp"

namespace banyan {

/// Whose estimates a verdict rests on.
struct Provenance {
  std::string scored_by;           ///< Of its own estimates, or else the first on its best line.
  std::vector<std::string> older;  ///< Those no longer in use, on any move's best line.
};

/// `position` must be expanded, and `line` be its best line. A proven score rests on no evaluator.
[[nodiscard]] Provenance provenance_of(const TreeView& tree, const Position& position,
                                       std::span<const Move> line);

}  // namespace banyan
