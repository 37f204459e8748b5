#pragma once

#include <functional>
#include <optional>

#include "banyan/cli/command.hpp"
#include "banyan/cluster/comm.hpp"

namespace banyan::cli {

/// Runs `work` on the ranks of the launcher, if there is one, and returns the exit code. A failure
/// is told once, and leaves no rank waiting.
[[nodiscard]] int run_on_ranks(const std::function<int(const Comm&)>& work);

/// The same, but without a launcher the ranks are threads: by default one for each core. Returns
/// the leader's exit code.
[[nodiscard]] int run_on_cores(std::optional<int> threads,
                               const std::function<int(const Comm&)>& work);
[[nodiscard]] Option threads_option(std::optional<int>& threads);

/// A failure before `run_on_ranks` that other ranks may not share, such as a job file that only
/// some nodes can see.
class SetupError : public Error {
 public:
  explicit SetupError(const Error& error) : Error{error} {}
};

/// Called in place of `run_on_ranks`. Ends the ranks that did call that as well.
[[nodiscard]] int fail_on_ranks(const SetupError& error);

}  // namespace banyan::cli
