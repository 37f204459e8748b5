#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "banyan/tree/tally.hpp"

namespace banyan {

/// The tree's counts at one moment.
struct Snapshot {
  /// Why it was taken; a row can have several reasons.
  enum Reason : std::uint64_t { kScheduled = 1, kCheckpoint = 2 };

  std::int64_t date = 0;  ///< Seconds since 1970.
  std::uint64_t reasons = 0;
  Tally tally;
};

/// Every snapshot of a tree, oldest first.
using History = std::vector<Snapshot>;

/// A count, or a ratio that is NaN where it is undefined.
using MetricValue = std::variant<std::int64_t, double>;

struct Metric {
  std::string name;
  std::string_view unit;
  std::string meaning;
  MetricValue value;
};

/// The metrics of the last of `rows`, which must not be empty, always in the same order.
[[nodiscard]] std::vector<Metric> metrics_of_last(std::span<const Snapshot> rows);

}  // namespace banyan
