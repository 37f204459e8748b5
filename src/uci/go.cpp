#include "banyan/uci/go.hpp"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <map>

#include "banyan/chess/notation.hpp"
#include "banyan/eval/uci_info.hpp"

namespace banyan {
namespace {

using Numbers = std::map<std::string_view, std::int64_t>;

std::optional<std::int64_t> number_for(const Numbers& numbers, std::string_view name) {
  const auto found = numbers.find(name);
  return found == numbers.end() ? std::nullopt : std::optional{found->second};
}

void set_times(Go& go, const Numbers& numbers, Seconds overhead) {
  const auto spare = [&](std::int64_t milliseconds) {
    return std::max(Seconds{static_cast<double>(milliseconds) / 1000} - overhead, Seconds{});
  };
  const bool is_white = go.game.position().side_to_move() == kWhite;
  if (const auto left = number_for(numbers, is_white ? "wtime" : "btime")) {
    const auto to_go =
        std::clamp<std::int64_t>(number_for(numbers, "movestogo").value_or(30), 1, 30);
    const Seconds increment = spare(number_for(numbers, is_white ? "winc" : "binc").value_or(0));
    go.most_time = spare(*left) / 2;
    go.fair_time = std::min(spare(*left) / to_go + increment * 0.75, *go.most_time);
  }
  if (const auto fixed = number_for(numbers, "movetime")) {
    go.fair_time = go.most_time = std::min(spare(*fixed), go.most_time.value_or(spare(*fixed)));
  }
}

void set_depth(Go& go, const Numbers& numbers) {
  const auto limit_to = [&](std::int64_t plies) {
    go.depth = std::clamp<std::int64_t>(plies, 1, go.depth.value_or(64));
  };
  if (const auto plies = number_for(numbers, "depth")) limit_to(*plies);
  if (const auto moves = number_for(numbers, "mate"))
    limit_to(2 * std::min<std::int64_t>(*moves, 32));
  // The search counts no nodes. Each ply takes about four times as many as the one before.
  if (const auto nodes = number_for(numbers, "nodes")) {
    limit_to(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(*nodes))) / 2 - 2);
  }
  constexpr int kDepthWithoutLimits = 8;
  if (go.depth || go.fair_time || go.is_infinite) return;
  go.depth = kDepthWithoutLimits;
  go.limits = fmt::format("depth {}", kDepthWithoutLimits);
}

}  // namespace

Go::Go(std::string_view words, PlayedGame played, bool is_chess960, Seconds overhead)
    : game{std::move(played)}, chess960{is_chess960} {
  constexpr std::array<std::string_view, 9> kNumeric{
      "wtime", "btime", "winc", "binc", "movestogo", "movetime", "depth", "nodes", "mate"};
  Numbers numbers;
  std::string chosen;
  for (auto word = take_word(words); !word.empty(); word = take_word(words)) {
    if (std::ranges::find(kNumeric, word) != kNumeric.end()) {
      const std::string_view digits = take_word(words);
      std::int64_t& number = numbers[word];
      std::from_chars(digits.data(), digits.data() + digits.size(), number);
      // To some engines, a limit of 0 is none.
      number = std::max<std::int64_t>(number, word.ends_with("inc") ? 0 : 1);
      limits += fmt::format("{} {} ", word, number);
    } else if (const auto match = match_move(game.position(), word, chess960)) {
      if (allows(match.move)) continue;
      moves.push_back(match.move);
      chosen += ' ' + to_uci(match.move, chess960);
    }
    is_infinite |= word == "infinite";
    ponders |= word == "ponder";
  }
  if (is_infinite) {
    limits = "infinite";
  } else {
    set_times(*this, numbers, overhead);
    set_depth(*this, numbers);
  }
  if (moves.empty()) moves = legal_moves(game.position());
  if (!chosen.empty()) limits += " searchmoves" + chosen;
}

std::string Go::info(int rank, int plies, int score, std::span<const Move> line) const {
  const int mate_in = (kMate - std::abs(score) + 1) / 2;
  std::string text = fmt::format("info depth {} multipv {} score {} time {:.0f} pv", plies, rank,
                                 std::abs(score) > kTablebaseScore
                                     ? fmt::format("mate {}", score > 0 ? mate_in : -mate_in)
                                     : fmt::format("cp {}", score),
                                 1000 * elapsed().count());
  for (const Move move : line) text += ' ' + to_uci(move, chess960);
  return text;
}

}  // namespace banyan
