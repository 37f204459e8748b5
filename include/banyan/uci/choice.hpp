#pragma once

#include <optional>
#include <vector>

#include "banyan/eval/tablebases.hpp"
#include "banyan/store/analysis.hpp"
#include "banyan/uci/played_game.hpp"

namespace banyan {

/// Every legal move, scored for this game: what a repetition or the fifty-move rule spoils, or
/// saves, is a draw.
struct Choice : Analysis {
  std::vector<Move> repeating;  ///< They reach a position that has stood before.
  std::vector<Move> too_slow;   ///< They run into the fifty-move rule.
  bool is_by_tables = false;
};

/// By the tree, but inside the tables by their distances, unless the tree has a mate. Nothing if
/// neither knows the position. Either may be null.
[[nodiscard]] std::optional<Choice> choose(const TreeView* tree, const Tablebases* tables,
                                           PlayedGame game);

/// `move` and the tree's best line after it, cut where the game would be drawn.
[[nodiscard]] std::vector<Move> playable_line(const TreeView* tree, PlayedGame game, Move move);

/// Whether, after the game's last move, it is drawn or the side to move can make it so at once.
[[nodiscard]] bool allows_draw(PlayedGame& game);

}  // namespace banyan
