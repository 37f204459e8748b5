#pragma once

#include <functional>

#include "banyan/cluster/comm.hpp"

namespace banyan::cli {

/// Runs `work` on the ranks of the launcher, if there is one, and returns the exit code. A failure
/// is told once, and leaves no rank waiting.
[[nodiscard]] int run_on_ranks(const std::function<int(const Comm&)>& work);

}  // namespace banyan::cli
