#pragma once

#include <memory>
#include <vector>

#include "banyan/eval/evaluator.hpp"

namespace banyan {

/// In rising order of speed. All give the same scores.
enum class InstructionSet { kBaseline, kAvx2, kAvx512 };

/// Those that both this build and this CPU have, slowest first.
[[nodiscard]] std::vector<InstructionSet> available_instruction_sets();

/// The set that the variable BANYAN_SIMD names, or else the fastest.
[[nodiscard]] InstructionSet instruction_set_cap();

/// A small network with quiescence search, run on the fastest available instructions up to `cap`.
/// Its scores depend on the position and the move alone.
[[nodiscard]] std::unique_ptr<Evaluator> make_builtin_evaluator(
    InstructionSet cap = instruction_set_cap());

}  // namespace banyan
