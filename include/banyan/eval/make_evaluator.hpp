#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "banyan/base/units.hpp"
#include "banyan/eval/evaluator.hpp"
#include "banyan/tree/scoring.hpp"

namespace banyan {

/// What bounds an evaluator's waiting. It has no effect on scores.
struct Patience {
  /// How long an engine may be silent. By default it follows from the limit.
  std::optional<Seconds> engine_timeout;
  /// Once this fires, a slow evaluator throws SearchAbandoned.
  std::stop_token abandon;
};

/// The evaluator that `scoring` names, with its engine started and its tables open: for a tree,
/// `make_evaluator(manifest.scoring, manifest.settings.chess960)`. Throws if it cannot be had, or
/// no longer has `scoring.name`. Each thread needs its own.
[[nodiscard]] std::unique_ptr<Evaluator> make_evaluator(const Scoring& scoring, bool chess960,
                                                        const Patience& patience = {});

/// The part of that which drives a UCI engine. It restarts one that fails, and after three
/// failures on one position throws a Fault::kMachine.
[[nodiscard]] std::unique_ptr<Evaluator> make_engine_evaluator(const Scoring& scoring,
                                                               bool chess960,
                                                               const Patience& patience);

}  // namespace banyan
