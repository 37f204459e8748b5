#include "alarm.hpp"
#include "banyan/eval/search.hpp"
#include "banyan/uci/choice.hpp"

namespace banyan {
namespace {

using Best = BuiltinSearch::Best;

/// The search knows of repetitions but not of the clock, so moves that allow a draw go apart.
std::vector<Best> best_moves(BuiltinSearch& search, const Go& go, int depth) {
  std::array<MoveList, 2> by_allowing_draw;
  std::vector<Best> found;
  PlayedGame game = go.game;
  for (const Move move : go.moves) {
    game.play(move);
    if (game.is_drawn()) {
      found.push_back({move, 0});
    } else {
      by_allowing_draw.at(allows_draw(game) ? 1 : 0).push_back(move);
    }
    game.take_back();
  }
  const std::vector<Position> history = game.history();
  for (const bool is_capped : {false, true}) {
    MoveList moves = by_allowing_draw.at(is_capped ? 1 : 0);
    for (int line = 0; line < go.lines && !moves.empty(); ++line) {
      const Best best = search.best_move(game.position(), moves, depth - 1, history);
      found.push_back({best.move, is_capped ? std::min(best.score, 0) : best.score});
      MoveList rest;
      for (const Move move : moves) {
        if (move != best.move) rest.push_back(move);
      }
      moves = rest;
    }
  }
  std::ranges::stable_sort(found, std::greater{}, &Best::score);
  found.resize(std::min<std::size_t>(found.size(), go.lines));
  return found;
}

}  // namespace

Move search_builtin(const Go& go, const std::stop_token& stop, const Say& say) {
  constexpr int kDeepest = 64;
  std::stop_source abandon;
  BuiltinSearch search{0, 0, abandon.get_token()};
  const Alarm alarm{go, go.fair_time, stop, [&](Seconds) { abandon.request_stop(); }};
  Move move = go.moves[0];
  for (int depth = 1; depth <= go.depth.value_or(kDeepest); ++depth) {
    std::vector<Best> found;
    try {
      found = best_moves(search, go, depth);
    } catch (const SearchAbandoned&) {
      break;
    }
    move = found.front().move;
    int rank = 0;
    for (const Best& best : found) say(go.info(++rank, depth, best.score, {&best.move, 1}));
    const bool has_mate = kMate - std::abs(found.front().score) <= depth;
    if (has_mate || abandon.stop_requested() || (go.fair_time && go.moves.size() == 1)) break;
  }
  return move;
}

}  // namespace banyan
