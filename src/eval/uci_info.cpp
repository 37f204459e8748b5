#include "banyan/eval/uci_info.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "banyan/base/error.hpp"
#include "banyan/eval/child_process.hpp"
#include "banyan/tree/score.hpp"

namespace banyan {
namespace {

template <class Number>
Number take_number(std::string_view& text, std::string_view line) {
  std::string_view word = take_word(text);
  if (word.starts_with('+')) word.remove_prefix(1);
  Number number{};
  const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (failure == std::errc{} && end == word.data() + word.size()) return number;
  throw Error{Fault::kMachine, fmt::format("printed the unreadable line '{}'", printable(line))};
}

}  // namespace

std::string_view take_word(std::string_view& text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  const auto start = std::ranges::find_if_not(text, is_blank);
  const auto end = std::find_if(start, text.end(), is_blank);
  text = {end, text.end()};
  return {start, end};
}

std::optional<UciInfo> parse_info(std::string_view line) {
  std::string_view rest = line;
  if (take_word(rest) != "info") return std::nullopt;
  UciInfo info;
  for (auto word = take_word(rest); !word.empty() && word != "string"; word = take_word(rest)) {
    if (word == "depth") info.depth = take_number<int>(rest, line);
    if (word == "multipv") info.rank = take_number<int>(rest, line);
    if (word == "nodes") info.nodes = take_number<std::int64_t>(rest, line);
    if (word == "lowerbound" || word == "upperbound") info.is_bound = true;
    if (word == "pv") info.first_move = take_word(rest);
    if (word == "mate") {
      info.centipawns = take_number<int>(rest, line) > 0 ? kMaxEstimate : -kMaxEstimate;
    }
    if (word == "cp") {
      info.centipawns = std::clamp<int>(take_number<int>(rest, line), -kMaxEstimate, kMaxEstimate);
    }
  }
  return info;
}

}  // namespace banyan
