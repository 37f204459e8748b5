#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace banyan {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Adds the time of its scope to a total.
class Stopwatch {
 public:
  explicit Stopwatch(Seconds& total) : total_{total} {}
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() { total_ += Clock::now() - start_; }

 private:
  Seconds& total_;
  Clock::time_point start_ = Clock::now();
};

/// "200M", "1.5B", "1,000,000", "1e6".
[[nodiscard]] std::uint64_t parse_count(std::string_view text);
/// "512M", "4G", "1.5TiB", in powers of 1024.
[[nodiscard]] std::uint64_t parse_size(std::string_view text);
/// "0.5s", "12h", "1h30m". A bare number is seconds.
[[nodiscard]] Seconds parse_duration(std::string_view text);

/// "1,234,567"
[[nodiscard]] std::string with_commas(std::uint64_t count);
/// "1.23M"
[[nodiscard]] std::string format_count(double count);
/// "1.2 GiB"
[[nodiscard]] std::string format_size(double bytes);
/// "4.2s", "3m05s", "2d04h"
[[nodiscard]] std::string format_duration(Seconds duration);
/// ISO 8601, in UTC.
[[nodiscard]] std::string format_date(std::int64_t seconds_since_1970);
[[nodiscard]] std::int64_t seconds_since_1970();

}  // namespace banyan
