#include "banyan/grow/stop_watcher.hpp"

#include "banyan/grow/signals.hpp"

namespace banyan {

std::optional<StopReason> StopWatcher::reason(Seconds elapsed, Seconds time_to_end) {
  constexpr Seconds kBetweenLooks{0.1};
  bool asked = stop_signal_received();
  if (opened_.lock && elapsed >= next_look_) {
    asked = asked || opened_.lock->stop_requested();
    next_look_ = elapsed + kBetweenLooks;
  }
  const bool late = (request_.time && elapsed >= *request_.time) ||
                    (request_.finish_within && elapsed + time_to_end >= *request_.finish_within);
  const std::uint64_t urgency = comm_.max(asked ? 2 : std::uint64_t{late});
  if (urgency == 0) return std::nullopt;
  return urgency == 2 ? StopReason::kSignal : StopReason::kTime;
}

}  // namespace banyan
