#include "banyan/base/units.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>

#include "banyan/base/error.hpp"

namespace banyan {
namespace {

struct Unit {
  std::string_view name;
  double factor;
};

constexpr double kLargest = 1e18;
constexpr double kKiB = 1024;
constexpr double kMiB = kKiB * kKiB;
constexpr double kGiB = kMiB * kKiB;
constexpr double kTiB = kGiB * kKiB;

/// Lower case, without blanks, underscores or the commas that group thousands.
std::string normalised(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto rest = text.substr(i + 1);
    const bool groups_thousands =
        text[i] == ',' && std::min(rest.find_first_not_of("0123456789"), rest.size()) == 3;
    if (groups_thousands || text[i] == '_' || text[i] == ' ') continue;
    result += static_cast<char>(std::tolower(static_cast<unsigned char>(text[i])));
  }
  return result;
}

/// Consumes a number and its unit from the front of `text`.
std::optional<double> take_quantity(std::string_view& text, std::span<const Unit> units) {
  double number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc{}) return std::nullopt;
  text.remove_prefix(end - text.data());
  const auto name = text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
  text.remove_prefix(name.size());
  const auto unit = std::ranges::find(units, name, &Unit::name);
  if (unit == units.end() || !(number >= 0 && number * unit->factor <= kLargest)) return {};
  return number * unit->factor;
}

std::optional<double> whole_quantity(std::string_view text, std::span<const Unit> units) {
  const std::string clean = normalised(text);
  std::string_view rest = clean;
  const auto quantity = take_quantity(rest, units);
  return rest.empty() ? quantity : std::nullopt;
}

}  // namespace

std::uint64_t parse_count(std::string_view text) {
  static constexpr Unit kUnits[] = {{"", 1},    {"k", 1e3}, {"m", 1e6},
                                    {"b", 1e9}, {"g", 1e9}, {"t", 1e12}};
  const auto count = whole_quantity(text, kUnits);
  // Much of the world writes 200.000 for two hundred thousand.
  const std::size_t point = text.find('.');
  const bool may_group_thousands = point != std::string_view::npos && text.substr(point) == ".000";
  if (!count || may_group_thousands ||
      std::abs(*count - std::round(*count)) > 1e-6 + *count * 1e-15) {
    throw bad_input(fmt::format("'{}' is not a count", text),
                    "Write a whole number, such as 5000, 200k, 1.5M or 5B.");
  }
  return std::llround(*count);
}

std::uint64_t parse_size(std::string_view text) {
  static constexpr Unit kUnits[] = {{"", 1},      {"k", kKiB},   {"kb", kKiB},  {"kib", kKiB},
                                    {"m", kMiB},  {"mb", kMiB},  {"mib", kMiB}, {"g", kGiB},
                                    {"gb", kGiB}, {"gib", kGiB}, {"t", kTiB},   {"tb", kTiB},
                                    {"tib", kTiB}};
  const auto bytes = whole_quantity(text, kUnits);
  if (!bytes) {
    throw bad_input(fmt::format("'{}' is not a size", text), "Write it like 512M, 4G or 1.5T.");
  }
  return std::llround(*bytes);
}

Seconds parse_duration(std::string_view text) {
  static constexpr Unit kUnits[] = {{"", 1},   {"ms", 1e-3}, {"s", 1},    {"sec", 1},
                                    {"m", 60}, {"min", 60},  {"h", 3600}, {"d", 86400}};
  const std::string clean = normalised(text);
  std::string_view rest = clean;
  double total = 0;
  do {
    const bool is_first = rest.size() == clean.size();
    const auto part = take_quantity(rest, kUnits);
    const bool ends_bare = !is_first && std::isdigit(static_cast<unsigned char>(clean.back())) != 0;
    if (!part || ends_bare) {
      throw bad_input(fmt::format("'{}' is not a duration", text),
                      "Write it like 0.5s, 20m, 1h30m or 7d.");
    }
    total += *part;
  } while (!rest.empty());
  return Seconds{total};
}

std::string with_commas(std::uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string format_count(double count) {
  static constexpr std::array kSuffixes = {"", "k", "M", "B", "T"};
  std::size_t power = 0;
  for (; count >= 999.5 && power + 1 < kSuffixes.size(); ++power) count /= 1000;
  return fmt::format("{:.3g}{}", count, kSuffixes[power]);
}

std::string format_size(double bytes) {
  static constexpr std::array kSuffixes = {"KiB", "MiB", "GiB", "TiB", "PiB"};
  if (bytes < kKiB) return fmt::format("{:.0f} bytes", bytes);
  std::size_t power = 0;
  for (bytes /= kKiB; bytes >= 1000 && power + 1 < kSuffixes.size(); ++power) bytes /= kKiB;
  return fmt::format("{:.{}f} {}", bytes, bytes < 10 ? 1 : 0, kSuffixes[power]);
}

std::string format_duration(Seconds duration) {
  const auto whole = std::llround(duration.count());
  if (whole < 10) return fmt::format("{:.1f}s", duration.count());
  if (whole < 60) return fmt::format("{}s", whole);
  if (whole < 3600) return fmt::format("{}m{:02}s", whole / 60, whole % 60);
  if (whole < 86400) return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
  return fmt::format("{}d{:02}h", whole / 86400, whole / 3600 % 24);
}

std::string format_date(std::int64_t seconds_since_1970) {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time_t{seconds_since_1970}));
}

std::int64_t seconds_since_1970() {
  return std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
}

}  // namespace banyan
