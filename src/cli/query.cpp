#include <fmt/core.h>

#include <algorithm>

#include "banyan/base/units.hpp"
#include "banyan/chess/epd.hpp"
#include "banyan/chess/fen.hpp"
#include "banyan/chess/movegen.hpp"
#include "banyan/chess/notation.hpp"
#include "banyan/cli/commands.hpp"
#include "banyan/cli/output.hpp"
#include "banyan/store/provenance.hpp"

namespace banyan::cli {
namespace {

std::string_view source_of(Leaf leaf) {
  if (leaf.is_expanded()) return "backed up";
  switch (leaf.kind()) {
    case LeafKind::kOpen:
      return "estimate";
    case LeafKind::kCheckmate:
      return "final: checkmate";
    case LeafKind::kStalemate:
      return "final: stalemate";
    case LeafKind::kMaterial:
      return "final: insufficient material";
    case LeafKind::kTablebaseDraw:
    case LeafKind::kTablebaseWin:
    case LeafKind::kTablebaseLoss:
      return "final: tablebase";
  }
  return "final";
}

std::string in_words(const TreeView& tree, const Analysis& analysis, std::span<const Move> line,
                     int ply) {
  const Position& position = analysis.position;
  std::string text =
      fmt::format("{}\n{}\n{} to move: {}\nBest line: {}\n\nScores are in pawns, for {}.\n",
                  diagram(position), to_fen(position, tree.manifest().settings.chess960),
                  side_name(position.side_to_move()), score_in_words(analysis.best().score),
                  line_to_san(position, line, ply), side_name(position.side_to_move()));
  for (const ScoredMove& move : analysis.moves) {
    text += fmt::format("  {:<8}{:>12}  {}\n", to_san(position, move.move),
                        score_in_words(move.score), source_of(move.leaf));
  }
  const Provenance provenance = provenance_of(tree, position, line);
  text += fmt::format("\nScored by {}.\n", provenance.scored_by);
  for (const std::string& older : provenance.older) {
    text += fmt::format(
        "The verdict still rests on an older evaluator: {}. See `grow --rescore`.\n", older);
  }
  return text + fmt::format("From checkpoint {}, of {} positions.\n", tree.manifest().number,
                            with_commas(tree.manifest().tally[Tally::kStored]));
}

std::string provenance_json(const Provenance& provenance) {
  std::string older;
  for (const std::string& name : provenance.older) {
    older.append(older.empty() ? "" : ", ").append(json_string(name));
  }
  return fmt::format(R"(, "evaluator": {}, "rests_on_older": [{}])",
                     json_string(provenance.scored_by), older);
}

/// Says where the moves leave the tree, and what it knows of the move that does.
std::string where_it_ends(const TreeView& tree, Position position, std::span<const Move> moves) {
  const Position start = position;
  for (std::size_t ply = 0; ply < moves.size(); position = position.after(moves[ply++])) {
    const auto analysis = analyse(tree, position);
    if (!analysis) break;
    const ScoredMove& move = *std::ranges::find(analysis->moves, moves[ply], &ScoredMove::move);
    if (move.leaf.is_expanded()) continue;
    return fmt::format("; the tree ends at {} ({} for {}, {})",
                       line_to_san(start, moves.first(ply + 1)), score_in_words(move.score),
                       side_name(position.side_to_move()), source_of(move.leaf));
  }
  return "";
}

class Query : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"query", "Show every move of a position with its score, and the best line",
            "banyan query tree --moves \"1.e4 c5\""};
  }

  std::vector<Option> options() override {
    return {tree_argument(tree_),
            {"fen", "FEN", "The position, or startpos (default: the first root)",
             [this](const std::string& field) { fen_ += (fen_.empty() ? "" : " ") + field; }, true},
            {"--moves", "MOVES", "Moves to play from there first, in SAN or UCI",
             [this](const std::string& text) { moves_ = text; }},
            json_flag(json_)};
  }

  int run() override {
    const TreeView tree{TreeDirectory{tree_}};
    const bool chess960 = tree.manifest().settings.chess960;
    const Position start = start_in(tree.manifest());
    const std::vector<Move> moves = parse_moves(start, moves_, chess960);
    Position position = start;
    for (const Move move : moves) position = position.after(move);

    const auto analysis = analyse(tree, position);
    if (!analysis) {
      const std::string fen = to_fen(position, chess960);
      throw Error{Fault::kAnswerIsNo,
                  fmt::format("{}: {} is not stored{}", tree_.string(), fen,
                              where_it_ends(tree, start, moves)),
                  has_legal_move(position)
                      ? fmt::format("To analyse it, run `banyan grow` with --root \"{}\".", fen)
                      : "The game is over there."};
    }
    const std::vector<Move> line = best_line(tree, position);
    const int ply = static_cast<int>(moves.size()) + (start.side_to_move() == kBlack ? 1 : 0);
    std::string text;
    if (json_) append_json(text, tree, *analysis, line);
    if (json_ && tree.manifest().evaluators.size() > 1) {
      text.insert(text.rfind('}'), provenance_json(provenance_of(tree, position, line)));
    }
    print(json_ ? text : in_words(tree, *analysis, line, ply));
    return 0;
  }

 private:
  [[nodiscard]] Position start_in(const Manifest& manifest) const {
    if (fen_.empty()) return manifest.roots.at(0);
    if (fen_ != "startpos" && fen_.find('/') == std::string::npos) {
      throw bad_input(fmt::format("'{}' is not a FEN", fen_),
                      "Give moves in quotes, as in --moves \"1.e4 c5\".");
    }
    return parse_position(fen_, manifest.settings.chess960);
  }

  Path tree_;
  std::string fen_;
  std::string moves_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> query_command() { return std::make_unique<Query>(); }

}  // namespace banyan::cli
