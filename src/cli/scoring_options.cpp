#include "banyan/cli/scoring_options.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>

namespace banyan::cli {
namespace {

EngineOption parse_engine_option(const std::string& text) {
  const std::size_t sign = text.find('=');
  if (sign == std::string::npos) {
    throw bad_input(fmt::format("'{}' has no value", text), "Write NAME=VALUE, as in Hash=256.");
  }
  return {boost::trim_copy(text.substr(0, sign)), boost::trim_copy(text.substr(sign + 1))};
}

Seconds parse_wait(const std::string& text) {
  const Seconds time = parse_duration(text);
  if (time < Seconds{0.001} || time > Seconds{7 * 24 * 3600}) {
    throw bad_input(fmt::format("'{}' is out of range", text), "Give a time from 0.001s to 7d.");
  }
  return time;
}

}  // namespace

std::uint64_t parse_count_within(const std::string& text, std::uint64_t lowest,
                                 std::uint64_t highest) {
  const std::uint64_t value = parse_count(text);
  if (value < lowest || value > highest) {
    throw bad_input(fmt::format("{} is out of range", value),
                    fmt::format("Give a number from {} to {}.", lowest, highest));
  }
  return value;
}

std::vector<Option> scoring_options(ScoringRequest& request) {
  using Text = const std::string&;
  const auto set_limit = [&request](SearchLimit::Kind kind, std::uint64_t amount) {
    if (request.limit) {
      throw bad_input("a search has one limit",
                      "Give only one of --depth, --nodes and --movetime.");
    }
    request.limit = {kind, amount};
  };
  return {
      {"--engine", "COMMAND", "Score with this UCI engine, or builtin (default: the tree's)",
       [&request](Text command) { request.engine = command; }},
      {"--depth", "N", "Of each search (default: 16 for an engine, 0 for the built-in evaluator)",
       [=](Text text) { set_limit(SearchLimit::kDepth, parse_count_within(text, 0, 99)); }},
      {"--nodes", "N", "Limit an engine's searches by nodes instead",
       [=](Text text) { set_limit(SearchLimit::kNodes, parse_count_within(text, 1, 1ULL << 40)); }},
      {"--movetime", "D", "Or by time (0.5s), which is not repeatable",
       [=](Text text) {
         set_limit(SearchLimit::kMilliseconds,
                   std::chrono::round<std::chrono::milliseconds>(parse_wait(text)).count());
       }},
      {"--full-moves", "N", "How many of the best moves get the whole limit, or all (default 4)",
       [&request](Text text) {
         request.full_moves = text == "all" ? 256 : parse_count_within(text, 1, 256);
       }},
      {"--engine-option", "NAME=VALUE", "Set one of the engine's options (repeatable)",
       [&request](Text text) { request.engine_options.push_back(parse_engine_option(text)); },
       true},
      {"--engines", "N", "For each rank (default: 1, or one for each core without a launcher)",
       [&request](Text text) { request.engines = parse_count_within(text, 1, 1024); }},
      {"--engine-timeout", "D",
       "Restart an engine that is silent this long (default: by the limit)",
       [&request](Text text) { request.engine_timeout = parse_wait(text); }},
      flag("--switch-evaluator", "Go on with another evaluator or limit than the tree's",
           request.switch_evaluator),
      flag("--rescore", "The same, and first refresh older estimates, best lines first",
           request.rescore),
      {"--syzygy", "DIR", "Make final leaves of the positions in these tables",
       [&request](Text directories) { request.syzygy = directories; }},
      flag("--cursed-wins", "Count table wins that the fifty-move rule spoils as wins",
           request.cursed_wins)};
}

}  // namespace banyan::cli
