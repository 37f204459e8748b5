#pragma once

#include <functional>
#include <string>

#include "banyan/book/book.hpp"

namespace banyan {

struct GameCounts {
  std::uint64_t games = 0;    ///< Read, finished or not.
  std::uint64_t skipped = 0;  ///< Broken, or not chess.
  std::uint64_t plies = 0;    ///< In the main lines, within the limit.
  std::uint64_t cut_by_ply_limit = 0;
  std::uint64_t variations_passed_over = 0;
  std::uint64_t stray_lines = 0;

  GameCounts& operator+=(const GameCounts& other);
};

using GameVisitor = std::function<void(const Game&)>;
/// Takes one line, without its end.
using Warn = std::function<void(const std::string&)>;

/// Streams a .pgn, .epd or .txt file, compressed or not; "-" is PGN on standard input. A line of
/// moves is a game without a result. An EPD line is one whose first moves are its `bm` and `sm`,
/// followed by its `pv`, and its `am`, marked "?". Broken games go to `warn`, with file, line and
/// reason.
GameCounts for_each_game(const Path& path, const PgnOptions& options, const GameVisitor& visit,
                         const Warn& warn);

/// Whether a White or Black tag names that player. Letter case and the blanks around a comma do
/// not matter, and a surname alone matches "Surname, Given names".
[[nodiscard]] bool names_player(std::string_view tag, std::string_view player);

}  // namespace banyan
