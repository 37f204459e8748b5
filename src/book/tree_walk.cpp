#include "tree_walk.hpp"

#include <algorithm>

#include "banyan/book/verdicts.hpp"
#include "banyan/chess/notation.hpp"

namespace banyan {

void keep_wanted_moves(Analysis& analysis, const ExportLimits& limits) {
  const ScoredMove best = analysis.best();
  const bool is_ours = limits.side == analysis.position.side_to_move();
  std::erase_if(analysis.moves, [&](const ScoredMove& move) {
    const int loss = best.score - move.score;
    if (is_ours) return is_won(best.score) ? move.move != best.move : loss > 0;
    return limits.margin ? loss > *limits.margin : loss > 0 && !move.leaf.is_expanded();
  });
}

bool is_limited(const ExportLimits& limits) {
  return limits.root || limits.plies || limits.margin || limits.side;
}

BookPosition first_place(const ExportLimits& limits) {
  BookPosition place = *limits.root;
  for (const Move move : limits.lead_in) place = place.after(move);
  return place;
}

std::string main_line_san(const Game& game) {
  std::vector<Move> line;
  line.reserve(game.moves.size());
  for (const GameMove& move : game.moves) line.push_back(move.move);
  return line_to_san(game.start, line, game.start.side_to_move());
}

TreeWalk::TreeWalk(const TreeView& tree, const ExportLimits& limits, const Visitor& visit)
    : tree_{tree}, limits_{limits} {
  // Balanced openings are the positions after the last ply, where a book has its last moves before.
  const int last_ply = limits.plies.value_or(UINT16_MAX) - (limits.balanced ? 0 : 1);
  for (const Position& root :
       limits.root ? std::vector{first_place(limits).position} : tree.manifest().roots) {
    add(root, stops_.size(), Move{}, 0);
  }
  for (Index index = 0; index < stops_.size(); ++index) {
    const Analysis analysis = analysis_at(index);
    visit(index, analysis);
    const int ply = stops_[index].ply;
    for (const ScoredMove& move : analysis.moves) {
      if (ply < last_ply && move.leaf.is_expanded()) {
        add(analysis.position.after(move.move), index, move.move, ply + 1);
      }
    }
  }
}

void TreeWalk::add(const Position& position, Index parent, Move move, int ply) {
  const auto [found, is_new] = indices_.try_emplace(pack(position), stops_.size());
  if (is_new) stops_.push_back({found->first, parent, move, static_cast<std::uint16_t>(ply)});
}

std::optional<TreeWalk::Index> TreeWalk::find(const Position& position) const {
  const auto found = indices_.find(pack(position));
  return found == indices_.end() ? std::nullopt : std::optional{found->second};
}

Analysis TreeWalk::analysis_at(Index index) const {
  Analysis analysis = analyse_linked(tree_, unpack(stops_[index].position));
  keep_wanted_moves(analysis, limits_);
  return analysis;
}

Game TreeWalk::game_to(Index index) const {
  std::vector<Move> backwards;
  for (; stops_[index].parent != index; index = stops_[index].parent) {
    backwards.push_back(stops_[index].move);
  }
  backwards.insert(backwards.end(), limits_.lead_in.rbegin(), limits_.lead_in.rend());
  Game game;
  game.start = limits_.root ? limits_.root->position : unpack(stops_[index].position);
  game.chess960 = tree_.manifest().settings.chess960;
  std::ranges::reverse(backwards);
  for (const Move move : backwards) game.add(game.main_line_end, move);
  return game;
}

}  // namespace banyan
