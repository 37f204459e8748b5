#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "banyan/base/units.hpp"
#include "banyan/tree/tally.hpp"

namespace banyan {

/// What growth took between two snapshots.
struct Effort {
  enum Phase { kSelect, kEvaluate, kLink, kBackup, kCheckpoint, kPhases };

  std::uint64_t ranks = 0;
  Seconds wall{};
  std::array<Seconds, kPhases> phases{};
  Seconds in_mpi{};   ///< The mean over the ranks. It overlaps the phases.
  Seconds busiest{};  ///< The most that any rank spent outside MPI.
  std::uint64_t bytes_exchanged = 0;
};

/// The tree's counts at one moment.
struct Snapshot {
  /// Why it was taken; a row can have several reasons.
  enum Reason : std::uint64_t { kScheduled = 1, kCheckpoint = 2, kCleanup = 4 };

  std::int64_t date = 0;  ///< Seconds since 1970.
  std::uint64_t reasons = 0;
  Tally tally;
  std::uint64_t checkpoint_number = 0;
  std::uint64_t setup = 0;  ///< A hash of the roots grown below, and of the evaluator.
  std::uint64_t epoch = 0;
  Score root_score = 0;
  std::string root_move;
  Effort effort;
};

/// Every snapshot of a tree, oldest first.
using History = std::vector<Snapshot>;

/// Dates the row and adds it, in a new epoch if it is a cleanup or its setup differs.
void add_row(History& history, Snapshot row);

/// A count, a measure that is NaN where it is undefined, or text.
using MetricValue = std::variant<std::int64_t, double, std::string>;

struct Metric {
  std::string name;
  std::string_view unit;
  std::string meaning;
  MetricValue value;
};

/// The metrics of the last of `rows`, which must not be empty, always in the same order.
[[nodiscard]] std::vector<Metric> metrics_of_last(std::span<const Snapshot> rows);

}  // namespace banyan
