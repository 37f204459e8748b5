#pragma once

#include <functional>
#include <memory>

#include "banyan/grow/expand.hpp"

namespace banyan {

/// Collective. Asked now and then during a long evaluation; true gives it up.
using Interrupted = std::function<bool()>;

/// What a rank's slow evaluators have done in this run.
struct ScorerWork {
  std::uint64_t workers = 1;
  std::uint64_t searched = 0;  ///< Positions.
  std::uint64_t recalled = 0;  ///< Positions that the journal held.
  Seconds busy{};              ///< Summed over the workers.

  /// Collective. That of all ranks.
  [[nodiscard]] ScorerWork total(const Comm& comm) const;
};

/// Gets the buds of all ranks scored.
class Scorer {
 public:
  virtual ~Scorer() = default;

  /// Collective. Fills in the batch, unless it is interrupted. Failures are SharedErrors.
  [[nodiscard]] virtual bool score(Batch& batch, const Interrupted& interrupted) = 0;
  /// Collective. Hears that a checkpoint holds every batch scored so far.
  virtual void note_checkpoint() {}
  [[nodiscard]] virtual ScorerWork work() const { return {}; }
};

/// For a fast evaluator: each rank scores its own buds.
[[nodiscard]] std::unique_ptr<Scorer> make_own_scorer(const Comm& comm,
                                                      std::unique_ptr<Evaluator> evaluator);

struct GrowRequest;
struct Manifest;

/// Collective. The scorer that suits the manifest's evaluator. A slow one runs on the request's
/// number of workers, shares searches among all ranks, and journals them in the request's tree.
[[nodiscard]] std::unique_ptr<Scorer> make_scorer(const Comm& comm, const GrowRequest& request,
                                                  const Manifest& manifest);

}  // namespace banyan
