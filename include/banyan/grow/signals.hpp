#pragma once

namespace banyan {

/// From now on SIGINT, SIGTERM, SIGHUP and SIGUSR1 only set a flag. A repeated signal does no more
/// than the first, because SLURM sends SIGTERM twice.
void catch_stop_signals();
[[nodiscard]] bool stop_signal_received();

}  // namespace banyan
