#include "banyan/cli/book_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "banyan/base/cores.hpp"
#include "banyan/base/error.hpp"
#include "banyan/base/memory.hpp"
#include "banyan/base/units.hpp"

namespace banyan::cli {
namespace {

constexpr std::uint64_t kLeastBuildMemory = std::uint64_t{16} << 20;

int count_between(int least, int most, const std::string& text) {
  const std::uint64_t count = parse_count(text);
  if (std::cmp_less(count, least) || std::cmp_greater(count, most)) {
    throw bad_input(fmt::format("{} is out of range", text),
                    fmt::format("Give {} to {}.", least, with_commas(most)));
  }
  return static_cast<int>(count);
}

/// The place of `text` among `names`.
int choice_among(std::initializer_list<std::string_view> names, std::string_view text) {
  std::string list;
  for (const std::string_view& name : names) {
    if (equal_ignoring_case(name, text)) return static_cast<int>(&name - names.begin());
    list += fmt::format("{}{}", list.empty() ? "" : ", ", name);
  }
  throw bad_input(fmt::format("'{}' is not a choice", text), fmt::format("Give one of {}.", list));
}

DateSpan date_option(const std::string& text) {
  const auto date = parse_date(text);
  const auto parts = 1 + std::ranges::count_if(text, [](char c) { return c < '0' || c > '9'; });
  // A month or a day that does not exist would widen the span.
  constexpr std::array kWidest{1130, 30, 0};
  if (date && parts <= 3 && date->last - date->first == kWidest.at(parts - 1)) return *date;
  throw bad_input(fmt::format("'{}' is not a date", text), "Write 2020, 2020-05 or 2020-05-01.");
}

double percentage(std::string_view text) {
  const std::string_view number = text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0));
  double value = -1;
  const auto read = std::from_chars(number.data(), number.data() + number.size(), value);
  if (read.ptr == number.data() + number.size() && value >= 0 && value <= 100) return value / 100;
  throw bad_input(fmt::format("'{}' is not a percentage", text), "Give 0 to 100.");
}

std::uint64_t build_memory(const std::string& text) {
  const std::uint64_t bytes = parse_size(text);
  if (bytes >= kLeastBuildMemory) return bytes;
  throw bad_input(fmt::format("{} is too little", text), "Give at least 16M.");
}

}  // namespace

BuildOptions with_resources(BuildOptions build) {
  if (build.threads == 0) build.threads = usable_cores();
  if (build.memory_bytes == 0) {
    const std::uint64_t spare = std::min(memory_left_on_node(), memory_left_to_process()) / 2;
    build.memory_bytes = std::clamp(spare, kLeastBuildMemory, std::uint64_t{2} << 30);
  }
  return build;
}

std::vector<Option> build_options(BuildOptions& build) {
  using Text = const std::string&;
  GameFilter& filter = build.filter;
  return {{"--plies", "N", "Keep the first N half-moves (default: 40 from games to .bin or CTG)",
           [&](Text text) { build.plies = count_between(1, 1'000'000'000, text); }},
          {"--min-games", "N",
           "Keep moves played in N games (default: 3 from 1,000 games to .bin or CTG)",
           [&](Text text) { build.min_games = parse_count(text); }},
          {"--min-share", "PERCENT", "Keep moves played in this share of their position's games",
           [&](Text text) { build.min_share = percentage(text); }},
          flag("--variations", "Read variations too, as a repertoire needs", build.variations),
          {"--min-elo", "N", "Only games with both players rated at least N",
           [&](Text text) { filter.min_elo = count_between(0, 9999, text); }},
          {"--max-elo", "N", "Only games with both players rated at most N",
           [&](Text text) { filter.max_elo = count_between(0, 9999, text); }},
          {"--result", "RESULT", "Only games that ended 1-0, 1/2-1/2, 0-1 or *; repeatable",
           [&](Text text) {
             filter.results.push_back(
                 static_cast<GameResult>(choice_among({"*", "1-0", "1/2-1/2", "0-1"}, text)));
           },
           true},
          {"--player", "NAME", "Only this player's own moves",
           [&](Text text) { filter.player = text; }},
          {"--side", "white|black", "Only this side's moves",
           [&](Text text) {
             filter.side = static_cast<Color>(choice_among({"white", "black"}, text));
           }},
          {"--since", "DATE", "Only games from this year, month or day on",
           [&](Text text) { filter.since = date_option(text); }},
          {"--until", "DATE", "Only games up to the end of it",
           [&](Text text) { filter.until = date_option(text); }},
          {"--weights", "score|games|uniform",
           "What a move's weight counts (default: score, 2 a win and 1 a draw)",
           [&](Text text) {
             build.weighting =
                 static_cast<Weighting>(choice_among({"score", "games", "uniform"}, text));
           }},
          {"--merge", "sum|first",
           "Add the inputs up (default), or take each position from the first that has it",
           [&](Text text) { build.first_input_wins = choice_among({"sum", "first"}, text) == 1; }},
          {"--stdin-format", "pgn|epd|txt", "What - holds (default: pgn)",
           [&](Text text) {
             constexpr std::array kFormats{BookFormat::kPgn, BookFormat::kEpd, BookFormat::kLines};
             build.standard_input_format = kFormats.at(choice_among({"pgn", "epd", "txt"}, text));
           }},
          {"--threads", "N", "Default: one for each processor",
           [&](Text text) { build.threads = count_between(1, 1024, text); }},
          {"--memory", "SIZE", "Spill to disk beyond this (default: 2G, or half of what is free)",
           [&](Text text) { build.memory_bytes = build_memory(text); }},
          {"--spill-dir", "DIR", "Where to spill (default: beside the output)",
           [&](Text text) { build.spill_directory = text; }}};
}

}  // namespace banyan::cli
