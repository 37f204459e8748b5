#include <fmt/format.h>

#include "banyan/book/verdicts.hpp"
#include "banyan/chess/fen.hpp"
#include "scratch_files.hpp"
#include "tree_walk.hpp"

namespace banyan {
namespace {

/// A branch with more moves than this becomes a game of its own, which a GUI can still open.
constexpr std::uint64_t kMovesInChapter = 20'000;

class Chapters {
 public:
  Chapters(const TreeView& tree, const ExportLimits& limits)
      : walk_{tree, limits,
              [this](auto, const Analysis& analysis) { sizes_.push_back(analysis.moves.size()); }} {
    for (Index index = sizes_.size(); index-- > 0;) {
      if (!opens_chapter(index)) sizes_[walk_.stops()[index].parent] += sizes_[index];
    }
  }

  ExportReport write(Draft& draft) const {
    ExportReport report{.positions = sizes_.size()};
    for (Index index = 0; index < sizes_.size(); ++index) {
      if (!opens_chapter(index)) continue;
      draft.append(to_pgn(chapter(index)));
      report.moves += sizes_[index];
    }
    return report;
  }

 private:
  using Index = TreeWalk::Index;

  [[nodiscard]] bool opens_chapter(Index index) const {
    return walk_.stops()[index].parent == index || sizes_[index] > kMovesInChapter;
  }

  [[nodiscard]] Game chapter(Index first) const {
    Game game = walk_.game_to(first);
    game.tags.add("Event", game.moves.empty() ? "Banyan analysis" : main_line_san(game));
    game.tags.add("Annotator", "Banyan");
    std::vector<std::pair<Index, int>> open{{first, game.main_line_end}};
    for (std::size_t next = 0; next < open.size(); ++next) {
      const auto [index, parent] = open[next];
      const Analysis analysis = walk_.analysis_at(index);
      for (const ScoredMove& move : analysis.moves) {
        const int added = game.add(parent, move.move);
        GameMove& written = game.moves[added];
        written.nags[0] = nag_for(analysis, move);
        written.comment = eval_command(analysis.position.side_to_move(), move.score);
        const auto child = move.leaf.is_expanded() ? walk_.find(written.after) : std::nullopt;
        if (!child) continue;
        const TreeWalk::Stop& stop = walk_.stops()[*child];
        if (stop.parent != index || stop.move != move.move) {
          written.comment += " Transposes to " + name_of(*child, game.start);
        } else if (opens_chapter(*child)) {
          written.comment += " Continued in a later game.";
        } else {
          open.emplace_back(*child, added);
        }
      }
    }
    return game;
  }

  [[nodiscard]] std::string name_of(Index index, const Position& our_start) const {
    const Game game = walk_.game_to(index);
    std::string line = game.moves.empty() ? "the first position" : main_line_san(game);
    if (game.start == our_start) return line;
    return fmt::format("{} of the game from {}", line, to_fen(game.start, game.chess960));
  }

  std::vector<std::uint64_t> sizes_;  ///< The moves at and below each stop, within its chapter.
  TreeWalk walk_;
};

}  // namespace

ExportReport export_pgn(const TreeView& tree, const Path& output, const ExportLimits& limits) {
  Draft draft{output};
  ExportReport report = Chapters{tree, limits}.write(draft);
  draft.close();
  draft.publish();
  return report;
}

}  // namespace banyan
