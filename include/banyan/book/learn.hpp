#pragma once

#include <span>

#include "banyan/book/games.hpp"

namespace banyan {

struct LearnReport : GameCounts {
  std::uint64_t learnt = 0;      ///< The player's games that were new.
  std::uint64_t known = 0;       ///< Those that the book had learnt before.
  std::uint64_t unfinished = 0;  ///< Those without a result, which teach nothing.
  std::uint64_t moves = 0;       ///< Book moves that the new games played.
};

/// Records in a .h5 book how `player` fared with each of its moves. Throws if the player is in
/// none of the games.
LearnReport learn(const Path& book, std::span<const Path> games, std::string_view player,
                  const Warn& warn);

/// Whether `book` is a readable .h5 book that has learnt from games.
[[nodiscard]] bool holds_learning(const Path& book);

}  // namespace banyan
