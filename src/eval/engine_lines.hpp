#pragma once

#include <vector>

#include "banyan/chess/position.hpp"
#include "banyan/eval/uci_engine.hpp"

namespace banyan {

/// An engine's best moves, from one whole iteration with exact scores.
struct EngineLines {
  struct Line {
    Move move;
    int centipawns;  ///< For the player who makes it.
  };

  int depth = 0;
  std::vector<Line> lines;
};

/// The best `count` moves of `position`, which must have as many. Throws an Error unless the
/// engine's answer is whole, exact, about this position and as deep as was asked.
[[nodiscard]] EngineLines search_lines(UciEngine& engine, const Position& position, bool chess960,
                                       int count, SearchLimit limit, Seconds patience);

}  // namespace banyan
