#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "banyan/base/units.hpp"
#include "banyan/store/manifest.hpp"

namespace banyan {

/// What a user asks of the evaluator. What is left out is the tree's own, or the default.
struct ScoringRequest {
  std::optional<std::string> engine;  ///< A command, or "builtin".
  std::optional<SearchLimit> limit;
  std::optional<std::uint64_t> full_moves;
  std::vector<EngineOption> engine_options;
  std::optional<std::string> syzygy;
  bool cursed_wins = false;

  bool switch_evaluator = false;
  bool rescore = false;                  ///< Allows a switch too.
  std::optional<std::uint64_t> engines;  ///< For each rank.
  std::optional<Seconds> engine_timeout;
};

/// The scoring that the request comes to for this tree. It starts the engine to learn its name, and
/// reads the tables; it throws if either is unfit, the engine is not trusted, or the tables are not
/// the tree's. Nothing if `is_stopped` before the engine has started.
[[nodiscard]] std::optional<Scoring> settle_scoring(const ScoringRequest& request,
                                                    const std::optional<Manifest>& existing,
                                                    bool chess960,
                                                    const std::function<bool()>& is_stopped);

/// Makes the request give a new tree the scoring that it would come to in a tree with `stored`.
void fill_in(ScoringRequest& request, const Scoring& stored);

/// Makes `scoring` the manifest's. Throws if that is a change which the request does not allow.
void adopt_scoring(Manifest& manifest, const Scoring& scoring, const ScoringRequest& request);

}  // namespace banyan
