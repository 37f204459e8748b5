#include "banyan/eval/search.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "banyan/eval/builtin.hpp"
#include "eval/near_best.hpp"

namespace banyan {
namespace {

/// How far, in centipawns, a search of `depth` more plies is likely to move a score.
constexpr int swing(int depth) { return 30 + 50 * depth; }

/// The plies to spare on the move that the network ranks `rank`, `gap` centipawns below its best.
constexpr int reduction(unsigned rank, int gap) {
  return static_cast<int>(std::bit_width(rank / 3)) + int{gap > 100};
}

/// Brings a bound on the score of a move to the position that the move reaches.
constexpr int for_child(int bound) {
  return -bound - int{bound >= kMaxEstimate} + int{bound <= -kMaxEstimate};
}

}  // namespace

BuiltinSearch::BuiltinSearch(int depth, std::size_t full_moves, std::stop_token abandon)
    : network_{make_builtin_evaluator()},
      depth_{depth},
      full_moves_{full_moves},
      abandon_{std::move(abandon)} {}

void BuiltinSearch::score_moves(const Position& position, const MoveList& moves,
                                std::span<Leaf> leaves) {
  network_->score_moves(position, moves, leaves);
  path_.clear();  // A repetition is the tree's to find: here it would pass for an estimate.
  const auto search_move = [&](std::size_t move, int depth) {
    return Leaf::estimate(search(position.after(moves[move]), depth, -kMate, kMate));
  };
  for (std::size_t move = 0; depth_ >= 2 && move < moves.size(); ++move) {
    if (leaves[move].is_open()) leaves[move] = search_move(move, depth_ / 2);
  }
  deepen_near_best(leaves, full_moves_,
                   [&](std::size_t move) { return search_move(move, depth_); });
}

BuiltinSearch::Best BuiltinSearch::best_move(const Position& position, const MoveList& moves,
                                             int depth, std::span<const Position> history) {
  path_.assign(history.begin(), history.end());
  return best_of(position, moves, depth, -kMate, kMate);
}

/// The game must go on in `position`, and `depth` be at least 1.
int BuiltinSearch::search(const Position& position, int depth, int alpha, int beta) {
  if (abandon_.stop_requested()) throw SearchAbandoned{};
  if (std::ranges::find(path_, position) != path_.end()) return 0;
  return best_of(position, legal_moves(position), depth - 1, alpha, beta).score;
}

BuiltinSearch::Best BuiltinSearch::best_of(const Position& position, const MoveList& moves,
                                           int depth, int alpha, int beta) {
  std::array<Leaf, MoveList::kCapacity> leaves;
  network_->score_moves(position, moves, std::span{leaves}.first(moves.size()));
  std::array<int, MoveList::kCapacity> storage;  // The opponent's score times 256, plus the index.
  const std::span order = std::span{storage}.first(moves.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    order[i] = leaves[i].score() * 256 + static_cast<int>(i);
  }
  const int first = std::ranges::min(order) & 255;
  const int hope = backed_up(leaves[first].score());
  const bool is_scout = beta == alpha + 1;
  // A clear refutation is still checked, briefly: what looks like a blunder may be a sacrifice.
  if (is_scout && hope - swing(depth) >= beta) depth /= 2;
  if (depth == 0 || hope == kMate - 1) return {moves[first], hope};

  std::ranges::sort(order);
  path_.push_back(position);
  Best best{moves[first], -kMate};
  for (unsigned rank = 0; rank < order.size() && alpha < beta; ++rank) {
    const int move = order[rank] & 255;
    const Position child = position.after(moves[move]);
    const int guess = backed_up(leaves[move].score());
    const auto try_move = [&](int plies, int ceiling) -> int {
      if (plies <= 0 || !leaves[move].is_open()) return guess;
      return backed_up(
          static_cast<Score>(search(child, plies, for_child(ceiling), for_child(alpha))));
    };
    int score = guess;
    if (rank > 0 && (!is_scout || child.in_check() || guess + swing(depth) > alpha)) {
      const int spared = child.in_check() ? 0 : reduction(rank, hope - guess);
      score = try_move(std::max(depth - spared, is_scout ? 0 : 1), alpha + 1);
    }
    if (rank == 0 || score > alpha) score = try_move(depth, beta);
    if (score > best.score) best = {moves[move], score};
    alpha = std::max(alpha, score);
  }
  path_.pop_back();
  return best;
}

}  // namespace banyan
