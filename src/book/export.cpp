#include "banyan/book/export.hpp"

#include <fmt/format.h>

#include "banyan/chess/fen.hpp"
#include "banyan/chess/notation.hpp"
#include "scratch_files.hpp"
#include "text_source.hpp"
#include "tree_walk.hpp"

namespace banyan {
namespace {

std::string epd_line(const Analysis& analysis, bool chess960) {
  std::string line = to_fen(analysis.position, chess960);
  line.replace(line.rfind("0 1"), 3, "bm");
  const Score score = analysis.best().score;
  for (const ScoredMove& move : analysis.moves) {
    if (move.score == score) line += ' ' + to_san(analysis.position, move.move);
  }
  if (std::abs(score) <= kTablebaseScore) return line + fmt::format("; ce {};\n", score);
  // EPD counts a mate's plies down from 32,767.
  const int plies = kMate - std::abs(score);
  if (score < 0) return line + fmt::format("; ce {};\n", plies - INT16_MAX);
  return line + fmt::format("; ce {}; dm {};\n", INT16_MAX - plies, (plies + 1) / 2);
}

ExportReport export_epd(const TreeView& tree, const Path& output, const ExportLimits& limits) {
  Draft draft{output};
  ExportReport report;
  const auto write = [&](const Analysis& analysis) {
    draft.append(epd_line(analysis, tree.manifest().settings.chess960));
    ++report.positions;
    report.moves += std::ranges::count(analysis.moves, analysis.best().score, &ScoredMove::score);
  };
  if (is_limited(limits)) {
    const TreeWalk walk{tree, limits, [&](auto, const Analysis& analysis) { write(analysis); }};
  } else {
    for_each_analysis(tree, write, tree.partitions(), Listed::kBestAndExpanded);
  }
  draft.close();
  draft.publish();
  return report;
}

ExportReport export_openings(const TreeView& tree, const Path& output, const ExportLimits& limits) {
  const bool is_epd = format_of(output) == BookFormat::kEpd;
  if (!limits.plies || (!is_epd && format_of(output) != BookFormat::kPgn)) {
    throw bad_input("--balanced needs --plies, and an .epd or .pgn file",
                    "For example: banyan export tree openings.epd --plies 8 --balanced 30");
  }
  Draft draft{output};
  std::vector<TreeWalk::Index> level;
  const TreeWalk walk{tree, limits, [&](TreeWalk::Index index, const Analysis& analysis) {
                        if (std::abs(analysis.best().score) <= *limits.balanced) {
                          level.push_back(index);
                        }
                      }};
  ExportReport report;
  for (const TreeWalk::Index index : level) {
    if (walk.stops()[index].ply != *limits.plies) continue;
    const Game game = walk.game_to(index);
    draft.append(is_epd ? epd_line(walk.analysis_at(index), game.chess960) : to_pgn(game));
    ++report.positions;
    report.moves += game.moves.size();
  }
  if (report.positions == 0) {
    report.notes.emplace_back(
        "No expanded position at that ply is so level. Grow the tree, or "
        "lower --plies, or raise --balanced.");
  }
  draft.close();
  draft.publish();
  return report;
}

}  // namespace

ExportReport export_tree(const TreeView& tree, const Path& output, const ExportLimits& limits,
                         const BuildOptions& resources) {
  const BookFormat format = format_of(output);
  if (is_compressed(output)) {
    throw bad_input(output.string() + ": an export is not compressed",
                    "Leave out the last extension.");
  }
  if (limits.root && !tree.find(first_place(limits).position)) {
    throw Error{Fault::kAnswerIsNo, first_place(limits).fen() + " is not stored",
                "Add it with `banyan import` or `banyan grow --root`."};
  }
  if (limits.balanced) return export_openings(tree, output, limits);
  ExportReport report = format == BookFormat::kPgn   ? export_pgn(tree, output, limits)
                        : format == BookFormat::kEpd ? export_epd(tree, output, limits)
                                                     : export_book(tree, output, limits, resources);
  if (limits.side && !tree.manifest().focus.empty()) {
    report.notes.emplace_back(
        "The tree grows below a focus, so the export ends wherever a best move leaves those lines. "
        "`banyan grow --no-focus` deepens such moves.");
  }
  return report;
}

}  // namespace banyan
