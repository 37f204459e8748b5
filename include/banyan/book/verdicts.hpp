#pragma once

#include <string>

#include "banyan/book/model.hpp"
#include "banyan/store/analysis.hpp"

namespace banyan {

/// The centipawns that a move may lose before it counts as refuted, unless the user says.
inline constexpr int kRefutationMargin = 50;
/// How much of a refutation, or of a better line, is shown.
inline constexpr std::size_t kPliesOfProof = 8;

/// From this score up, only the first-listed move is sure not to go round in circles.
[[nodiscard]] constexpr bool is_won(Score score) { return score >= 100; }

/// Whether the tree ends for good with this move: by the rules, or in the tablebases.
[[nodiscard]] inline bool is_final(const ScoredMove& move) {
  return !move.leaf.is_expanded() && !move.leaf.is_open();
}

/// "?!", "?" or "??" as a NAG, or 0.
[[nodiscard]] std::uint8_t nag_for(const Analysis& analysis, const ScoredMove& move);
/// "[%eval -0.31]": for White, of the position after the move. Empty after checkmate.
[[nodiscard]] std::string eval_command(Color mover, Score score);

/// A move as a book holds it. It is playable if it loses at most `margin`, with a weight that
/// falls with the loss; the first-listed move is the heaviest, and in a won position the only one.
[[nodiscard]] BookMove book_move_of(const Analysis& analysis, const ScoredMove& move, int margin);

/// Scales a book's weights by the tree's scores, and makes unplayable the moves that lose more than
/// `margin`. If no playable move is left, the tree's best is added.
void revise_by_tree(BookNode& node, const TreeView& tree, int margin, Weighting weighting);

}  // namespace banyan
