#include "banyan/book/game_filter.hpp"

#include <algorithm>
#include <charconv>

#include "../chess/text.hpp"
#include "banyan/book/games.hpp"

namespace banyan {
namespace {

/// 0 unless it starts with a number from 1 to `most`.
int number_up_to(int most, std::string_view word) {
  int number = 0;
  std::from_chars(word.data(), word.data() + word.size(), number);
  return number > 0 && number <= most ? number : 0;
}

}  // namespace

std::optional<DateSpan> parse_date(std::string_view written) {
  const auto take = [&](int most) { return number_up_to(most, text::take_word(written, ".-/ ")); };
  const int year = take(9999);
  const int month = take(12);
  const int day = take(31);
  if (year < 1000) return std::nullopt;
  const int first = year * 10000 + std::max(month, 1) * 100 + (month > 0 ? std::max(day, 1) : 1);
  return DateSpan{first, month == 0 ? first + 1130 : day == 0 ? first + 30 : first};
}

std::array<std::uint16_t, 2> ratings_of(const Game& game) {
  const auto rating = [&](std::string_view tag) {
    return static_cast<std::uint16_t>(number_up_to(9999, game.tags[tag]));
  };
  return {rating("WhiteElo"), rating("BlackElo")};
}

std::array<bool, 2> GameFilter::sides_of(const Game& game) const {
  if (!results.empty() && std::ranges::find(results, game.result) == results.end()) return {};
  if (min_elo || max_elo) {
    const auto [low, high] = std::ranges::minmax(ratings_of(game));
    if (low == 0 || low < min_elo || high > max_elo.value_or(high)) return {};
  }
  if (since || until) {
    auto date = parse_date(game.tags["Date"]);
    if (!date) date = parse_date(game.tags["UTCDate"]);
    if (!date || (since && date->first < since->first) || (until && date->last > until->last)) {
      return {};
    }
  }
  const auto counts = [&](Color color, std::string_view tag) {
    return side != ~color && (player.empty() || names_player(game.tags[tag], player));
  };
  return {counts(kWhite, "White"), counts(kBlack, "Black")};
}

}  // namespace banyan
