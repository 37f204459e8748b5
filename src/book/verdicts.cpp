#include "banyan/book/verdicts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace banyan {
namespace {

constexpr std::uint64_t kFullWeight = 100;

/// From kFullWeight for no loss, down to a tenth of it at the margin.
std::uint64_t weight_for_loss(int loss, int margin) {
  if (loss > margin) return 0;
  return kFullWeight - 9 * kFullWeight * loss / std::max(10 * margin, 1);
}

}  // namespace

std::uint8_t nag_for(const Analysis& analysis, const ScoredMove& move) {
  // Beyond ten pawns the game is decided, and a slower win is no blunder.
  const auto felt = [](int score) { return std::clamp(score, -1000, 1000); };
  const int loss = felt(analysis.best().score) - felt(move.score);
  if (loss >= 300) return 4;
  if (loss >= 100) return 2;
  return loss > kRefutationMargin ? 6 : 0;
}

std::string eval_command(Color mover, Score score) {
  const int for_white = mover == kWhite ? score : -score;
  if (std::abs(score) <= kTablebaseScore) return fmt::format("[%eval {:.2f}]", for_white / 100.0);
  const int moves = (kMate - std::abs(score)) / 2;
  return moves == 0 ? "" : fmt::format("[%eval #{}]", for_white > 0 ? moves : -moves);
}

BookMove book_move_of(const Analysis& analysis, const ScoredMove& move, int margin) {
  BookMove result{move.move, {.score = move.score}};
  if (move.move == analysis.best().move) {
    result.weight = kFullWeight + 1;
    result.marks = MoveFacts::kMainMove;
    return result;
  }
  result.weight = is_won(analysis.best().score) ? 0 : weight_for_loss(analysis.loss(move), margin);
  if (result.weight == 0U) {
    result.marks = MoveFacts::kAvoid;
    result.nag = nag_for(analysis, move) == 4 ? 4 : 0;
  }
  return result;
}

void revise_by_tree(BookNode& node, const TreeView& tree, int margin, Weighting weighting) {
  const auto analysis = analyse(tree, node.place.position);
  if (!analysis || node.moves.empty()) return;
  weigh(node, weighting);
  const bool was_played = node.moves.front().weight > 0U;
  for (BookMove& move : node.moves) {
    const ScoredMove& scored = analysis->of(move.move);
    move.score = scored.score;
    *move.weight *= weight_for_loss(analysis->loss(scored), margin);
    if (analysis->loss(scored) <= margin) continue;
    move.marks = MoveFacts::kAvoid;
    move.nag = nag_for(*analysis, scored) == 4 ? 4 : 2;
  }
  const auto is_playable = [](const BookMove& move) { return move.weight > 0U; };
  if (!was_played || std::ranges::any_of(node.moves, is_playable)) return;
  const ScoredMove& best = analysis->best();
  const auto listed = std::ranges::find(node.moves, best.move, &BookMove::move);
  if (listed == node.moves.end()) {
    node.moves.push_back(book_move_of(*analysis, best, margin));
  } else if ((listed->marks & MoveFacts::kAvoid) == 0) {
    listed->weight = kFullWeight;
  }
}

}  // namespace banyan
