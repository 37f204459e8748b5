#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "banyan/chess/game.hpp"

namespace banyan {

/// The days that a date may mean, each as the number YYYYMMDD.
struct DateSpan {
  int first, last;
};
/// "2020", "2020.05", "2020-05-01", "2021.??.??". Nothing if the year is unknown.
[[nodiscard]] std::optional<DateSpan> parse_date(std::string_view written);

/// By Color; 0 if unknown.
[[nodiscard]] std::array<std::uint16_t, 2> ratings_of(const Game& game);

/// Which games, and whose moves, a book is made of. What a game does not state fails a test of it.
struct GameFilter {
  /// By Color: whether that side's moves count.
  [[nodiscard]] std::array<bool, 2> sides_of(const Game& game) const;
  /// Whether it needs tags or results, which books lack.
  [[nodiscard]] bool needs_games() const {
    return min_elo || max_elo || since || until || !results.empty() || !player.empty();
  }

  std::optional<int> min_elo, max_elo;  ///< Of both players.
  std::optional<DateSpan> since, until;
  std::vector<GameResult> results;  ///< Empty: any.
  std::string player;
  std::optional<Color> side;
};

}  // namespace banyan
