#pragma once

#include <exception>
#include <span>
#include <string>

#include "banyan/chess/movegen.hpp"
#include "banyan/chess/position.hpp"
#include "banyan/tree/leaf.hpp"

namespace banyan {

/// Thrown out of a search whose stop token has fired.
class SearchAbandoned : public std::exception {};

/// Scores the positions one move away from a position that is being expanded.
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  /// A tree remembers this. The same name, limit and options give the same scores.
  [[nodiscard]] virtual std::string name() const = 0;

  /// Sets `leaves[i]` for the position after `moves[i]`: final where the rules end the game, an
  /// estimate elsewhere. `moves` are the legal moves of `position`.
  virtual void score_moves(const Position& position, const MoveList& moves,
                           std::span<Leaf> leaves) = 0;
};

}  // namespace banyan
