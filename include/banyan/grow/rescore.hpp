#pragma once

#include <bitset>

#include "banyan/grow/expand.hpp"
#include "banyan/store/manifest.hpp"

namespace banyan {

/// Evaluators, by their numbers in a tree.
using EvaluatorSet = std::bitset<256>;

/// Those of a tree that differ from the one in use.
[[nodiscard]] EvaluatorSet older_evaluators(const Manifest& manifest);

/// Collective. This rank's share of the next blocks to rescore: of those with an estimate by an
/// `older` evaluator, the ones that the roots reach most cheaply.
[[nodiscard]] Batch bud_older_blocks(LiveTree& tree, std::span<const BlockIndex> roots,
                                     const EvaluatorSet& older);

/// Collective. How many blocks of the whole tree have such an estimate.
[[nodiscard]] std::uint64_t count_older_blocks(const LiveTree& tree, const EvaluatorSet& older);

/// Puts the batch's scores in the place of its blocks' estimates, and leaves the blocks in doubt.
void replace_estimates(LiveTree& tree, const Batch& batch, std::uint8_t evaluator);

}  // namespace banyan
