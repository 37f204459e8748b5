#include "banyan/uci/choice.hpp"

#include <algorithm>

#include "banyan/chess/movegen.hpp"

namespace banyan {
namespace {

/// How far beyond a move the tree is searched for draws that its scores do not know of.
constexpr int kPliesAhead = 3;

/// The worth of the game's last move, given its stored score. Exact between the bounds.
int worth_in_game(const TreeView& tree, PlayedGame& game, Score stored, int plies, int alpha,
                  int beta) {
  if (game.is_drawn()) return 0;
  if (plies == 0 || game.clock() == 0) return stored;
  const auto replies = analyse(tree, game.position());
  if (!replies) return stored > 0 && allows_draw(game) ? 0 : stored;
  int best = -kMate;
  // The bounds are wider by one, since backing up moves a proven score by as much.
  for (const ScoredMove& reply : replies->moves) {
    game.play(reply.move);
    best = std::max(best, worth_in_game(tree, game, reply.score, plies - 1,
                                        std::max(best, -beta - 1), -alpha + 1));
    game.take_back();
    if (best > -alpha) break;
  }
  return backed_up(static_cast<Score>(best));
}

/// Whether the best line from here has no capture, pawn move or mate before the clock runs out.
bool runs_out_of_moves(const TreeView& tree, PlayedGame game) {
  while (game.clock() > 0 && game.clock() < PlayedGame::kFiftyMoves) {
    const auto analysis = analyse(tree, game.position());
    if (!analysis || analysis->best().score == 0) return false;
    game.play(analysis->best().move);
  }
  return game.is_fifty_move_draw();
}

std::optional<Choice> choose_by_tree(const TreeView& tree, PlayedGame& game) {
  auto analysis = analyse(tree, game.position());
  if (!analysis) return std::nullopt;
  Choice choice{*std::move(analysis)};
  const Score top = choice.best().score;
  const bool may_be_drawn =
      game.has_repeated() || game.clock() + kPliesAhead + 1 >= PlayedGame::kFiftyMoves;
  for (ScoredMove& move : choice.moves) {
    game.play(move.move);
    // Off the best line the opponent may have a slower win that does reset the clock, so a worse
    // move is never preferred in the hope of this draw.
    if (game.is_fifty_move_draw() ||
        ((move.score > 0 || move.score == top) && runs_out_of_moves(tree, game))) {
      choice.too_slow.push_back(move.move);
      move.score = 0;
    } else if (may_be_drawn) {
      move.score = worth_in_game(tree, game, move.score, kPliesAhead, -kMate, kMate);
    }
    game.take_back();
  }
  return choice;
}

std::optional<Choice> choose_by_tables(const Tablebases& tables, PlayedGame& game) {
  auto rated = tables.rate_moves(game.position(), std::min(game.clock(), 99));
  if (rated.empty()) return std::nullopt;
  const auto merit = [](const Tablebases::RatedMove& move) {
    return std::pair{move.result, move.result > Wdl::kDraw ? -move.dtz : move.dtz};
  };
  std::ranges::stable_sort(rated, std::greater{}, merit);
  Choice choice{{game.position()}, {}, {}, true};
  for (const auto& [move, result, dtz] : rated) {
    game.play(move);
    int score = 0;
    if (result == Wdl::kWin && !allows_draw(game)) score = kTablebaseScore - dtz;
    if (result == Wdl::kLoss && !game.is_drawn()) score = dtz - kTablebaseScore;
    if (game.position().in_check() && !has_legal_move(game.position())) score = kMate - 1;
    if (result == Wdl::kCursedWin || result == Wdl::kBlessedLoss || game.is_fifty_move_draw()) {
      choice.too_slow.push_back(move);
    }
    const Wdl for_opponent = static_cast<Wdl>(4 - static_cast<int>(result));
    choice.moves.push_back({move, static_cast<Score>(score), table_leaf(for_opponent, false)});
    game.take_back();
  }
  return choice;
}

}  // namespace

bool allows_draw(PlayedGame& game) {
  return game.is_drawn() || std::ranges::any_of(legal_moves(game.position()), [&](Move reply) {
           game.play(reply);
           const bool is_drawn = game.is_drawn();
           game.take_back();
           return is_drawn;
         });
}

std::optional<Choice> choose(const TreeView* tree, const Tablebases* tables, PlayedGame game) {
  std::optional<Choice> choice = tree != nullptr ? choose_by_tree(*tree, game) : std::nullopt;
  const auto is_mate = [](const ScoredMove& move) { return move.score > kTablebaseScore; };
  if (tables != nullptr && !(choice && std::ranges::any_of(choice->moves, is_mate))) {
    if (auto by_tables = choose_by_tables(*tables, game)) choice = std::move(by_tables);
  }
  if (!choice) return choice;
  // Stable, so that among draws the move that was best, and may still win, stays first.
  std::ranges::stable_sort(choice->moves, std::greater{}, &ScoredMove::score);
  for (const ScoredMove& move : choice->moves) {
    game.play(move.move);
    if (game.repetitions() > 0) choice->repeating.push_back(move.move);
    game.take_back();
  }
  return choice;
}

std::vector<Move> playable_line(const TreeView* tree, PlayedGame game, Move move) {
  std::vector<Move> line{move};
  if (tree == nullptr) return line;
  game.play(move);
  for (const Move next : best_line(*tree, game.position())) {
    if (game.is_drawn()) break;
    line.push_back(next);
    game.play(next);
  }
  return line;
}

}  // namespace banyan
