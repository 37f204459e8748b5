#pragma once

#include <cstdint>
#include <string>

#include "banyan/base/files.hpp"

namespace banyan {

/// How the latest run of `grow` is doing, or how it ended. It is news, not part of the tree:
/// losing it costs nothing, so it is never synced and never an error.
struct RunStatus {
  std::int64_t updated = 0;  ///< Seconds since 1970; 0 if there is no news.
  std::uint64_t ranks = 0;
  std::uint64_t positions = 0;  ///< Calculated, whether or not a checkpoint has them yet.
  std::uint64_t target = 0;     ///< 0 if there is none.
  double rate = 0;              ///< Positions a second.
  std::uint64_t memory_bytes = 0;
  double checkpoint_seconds = 0;
  std::uint64_t checkpoint_records_a_rank = 0;
  std::string stopped_by = "-";  ///< "-" until it ends cleanly; "stop" after `banyan stop`.

  bool operator==(const RunStatus&) const = default;
};

[[nodiscard]] RunStatus read_run_status(const Path& tree);
void write_run_status(const Path& tree, RunStatus status);

}  // namespace banyan
