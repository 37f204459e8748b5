#pragma once

#include <optional>

#include "banyan/base/units.hpp"
#include "banyan/grow/opened_tree.hpp"

namespace banyan {

enum class StopReason { kTarget, kTime, kSignal, kMemory, kAddresses, kExhausted };

/// Notices signals, `banyan stop` and the end of the time allowed.
class StopWatcher {
 public:
  StopWatcher(const Comm& comm, const OpenedTree& opened, const GrowRequest& request)
      : comm_{comm}, opened_{opened}, request_{request} {}

  /// Collective: ranks see signals and clocks at different moments, so they must agree.
  [[nodiscard]] std::optional<StopReason> reason(Seconds elapsed, Seconds time_to_end);

 private:
  const Comm& comm_;
  const OpenedTree& opened_;
  const GrowRequest& request_;
  Seconds next_look_{};
};

}  // namespace banyan
