#include <fmt/format.h>

#include <algorithm>

#include "banyan/book/export.hpp"
#include "banyan/book/verdicts.hpp"
#include "banyan/chess/notation.hpp"
#include "entry.hpp"
#include "own_verdicts.hpp"
#include "scratch_files.hpp"
#include "text_source.hpp"

namespace banyan {
namespace {

/// A move can have one score, so an older one gives way.
void put_score(GameMove& move, Score score) {
  const std::size_t start = move.comment.find("[%eval ");
  const std::size_t end = move.comment.find(']', start);
  if (end != std::string::npos) move.comment.erase(start, end + 1 - start);
  move.comment = eval_command(~move.after.side_to_move(), score) + ' ' + move.comment;
}

void add_better_line(Game& game, int parent, const Analysis& analysis, const TreeView& tree) {
  const bool is_given = std::ranges::any_of(game.moves, [&](const GameMove& move) {
    return move.parent == parent && move.move == analysis.best().move;
  });
  if (is_given) return;
  const std::size_t first = game.moves.size();
  for (const Move move : best_line(tree, analysis.position, kPliesOfProof)) {
    parent = game.add(parent, move);
  }
  game.moves[first].comment = line_signature(game.moves.size() - first);
  put_score(game.moves[first], analysis.best().score);
}

/// The refutation is a comment, since as moves it might lengthen the user's own line.
void criticise(Game& game, std::size_t index, const Analysis& analysis, const TreeView& tree) {
  GameMove& move = game.moves[index];
  const auto is_judgement = [](std::uint8_t nag) { return nag >= 1 && nag <= 6; };
  const int nag =
      std::ranges::any_of(move.nags, is_judgement) ? 0 : nag_for(analysis, analysis.of(move.move));
  if (nag != 0) move.add_nag(nag);
  const int ply = 2 * (game.first_move_number - 1) + game.start.side_to_move() + move.ply;
  const std::vector<Move> refutation = best_line(tree, move.after, kPliesOfProof);
  move.comment +=
      signed_verdict(nag, refutation.empty() ? "" : line_to_san(move.after, refutation, ply),
                     to_san(analysis.position, analysis.best().move));
  add_better_line(game, move.parent, analysis, tree);
}

}  // namespace

ExportReport annotate_games(const TreeView& tree, const Path& games, const Path& output,
                            const ExportLimits& limits, const Warn& warn) {
  std::error_code ignored;
  if (format_of(output) != BookFormat::kPgn || is_compressed(output) ||
      std::filesystem::equivalent(games, output, ignored)) {
    throw bad_input(fmt::format("{}: --follow writes a second PGN file", output.string()),
                    "Name a .pgn file other than the one to follow.");
  }
  Draft draft{output};
  ExportReport report;
  std::uint64_t unimported = 0;
  const auto annotate = [&](const Game& read) {
    Game game = without_own_verdicts(read);
    const std::size_t own_moves = game.moves.size();
    report.moves += own_moves;
    // By the move's index plus one: no import goes beyond a final leaf or a null move.
    std::vector<bool> is_past_end(own_moves + 1);
    for (std::size_t i = 0; i < own_moves; ++i) {
      const auto analysis = analyse(tree, game.position_after(game.moves[i].parent));
      if (!analysis || game.moves[i].move == Move{}) {
        is_past_end[i + 1] = is_past_end[game.moves[i].parent + 1] || game.moves[i].move == Move{};
        unimported += is_past_end[i + 1] ? 0 : 1;
        continue;
      }
      ++report.positions;
      const ScoredMove& scored = analysis->of(game.moves[i].move);
      is_past_end[i + 1] = is_final(scored);
      put_score(game.moves[i], scored.score);
      if (limits.side != ~analysis->position.side_to_move() &&
          analysis->loss(scored) > limits.margin.value_or(kRefutationMargin)) {
        criticise(game, i, *analysis, tree);
      }
    }
    draft.append(to_pgn(game));
  };
  if (for_each_game(games, {.variations = true, .comments = true}, annotate, warn).games == 0) {
    throw bad_input(games.string() + ": holds no game", "Give a PGN file.");
  }
  note_count(report.notes, "Moves without a score, which `banyan import` can add", unimported);
  note_count(report.notes,
             "Moves without a score, after a tablebase position, a dead draw or a null move",
             report.moves - report.positions - unimported);
  draft.close();
  draft.publish();
  return report;
}

}  // namespace banyan
