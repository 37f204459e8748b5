#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>

#include "banyan/base/units.hpp"
#include "banyan/chess/movegen.hpp"
#include "banyan/uci/played_game.hpp"

namespace banyan {

/// Sends one line, without its end, to the GUI. Any thread may.
using Say = std::function<void(const std::string&)>;

/// One `go` command, with all that is needed to answer it.
struct Go {
  /// Passes over words that it does not know.
  Go(std::string_view words, PlayedGame played, bool is_chess960, Seconds overhead);

  /// "info ... pv ...", for the line of that rank.
  [[nodiscard]] std::string info(int rank, int plies, int score, std::span<const Move> line) const;
  [[nodiscard]] Seconds elapsed() const { return Clock::now() - start; }
  [[nodiscard]] bool allows(Move move) const {
    return std::ranges::find(moves, move) != moves.end();
  }

  PlayedGame game;
  bool chess960;
  MoveList moves;  ///< The legal ones, or those of `searchmoves`.
  int lines = 1;
  bool is_infinite = false;
  bool ponders = false;
  std::optional<int> depth;
  std::optional<Seconds> fair_time;  ///< A fair share of the clock.
  std::optional<Seconds> most_time;  ///< Longer than this is a risk to the game.
  std::string limits;                ///< As another engine should get them.
  Clock::time_point start = Clock::now();
};

/// Deepens the built-in search until a limit or `stop`. Returns a move even if stopped at once.
[[nodiscard]] Move search_builtin(const Go& go, const std::stop_token& stop, const Say& say);

}  // namespace banyan
