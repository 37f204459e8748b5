#include "banyan/cli/answers.hpp"

#include <fmt/format.h>

#include "banyan/base/units.hpp"
#include "banyan/chess/fen.hpp"
#include "banyan/chess/notation.hpp"
#include "banyan/cli/book_output.hpp"
#include "banyan/cli/output.hpp"
#include "banyan/store/provenance.hpp"

namespace banyan::cli {
namespace {

std::string marks_of(const Choice& choice, Move move) {
  return std::string{std::ranges::count(choice.repeating, move) > 0 ? "; repeats" : ""} +
         (std::ranges::count(choice.too_slow, move) > 0 ? "; fifty-move rule" : "");
}

std::string statistics_of(const BookNode& node, Move move) {
  const auto found = std::ranges::find(node.moves, move, &BookMove::move);
  if (found == node.moves.end()) return "";
  std::string text = "; book weight " + with_commas(*found->weight);
  if (found->finished() == 0) return text;
  const Color mover = node.place.position.side_to_move();
  return text + fmt::format(", +{} ={} -{}", found->wins(mover), found->draws, found->wins(~mover));
}

std::string provenance_json(const Provenance& provenance) {
  std::string older;
  for (const std::string& name : provenance.older) {
    older.append(older.empty() ? "" : ", ").append(json_string(name));
  }
  return fmt::format(R"(, "evaluator": {}, "rests_on_older": [{}])",
                     json_string(provenance.scored_by), older);
}

}  // namespace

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

Answers::Answers(const Setup& setup)
    : tree_{TreeDirectory{setup.tree}},
      book_{setup.book ? open_book(*setup.book) : nullptr},
      has_clock_{setup.has_clock} {
  if (!setup.tables.empty()) tables_ = &Tablebases::open(setup.tables);
}

bool Answers::has_past(const PlayedGame& game) const {
  return has_clock_ || game.plies() > 0 || game.clock() > 0;
}

const Tablebases* Answers::tables_for(const Position& position) const {
  constexpr int kMostMenInTables = 7;
  if (std::popcount(position.occupied()) > kMostMenInTables) return nullptr;
  if (tables_) return *tables_;
  tables_ = nullptr;
  const std::string& directories = tree_.manifest().scoring.tables.directories;
  try {
    if (!directories.empty()) tables_ = &Tablebases::open(directories);
  } catch (const std::exception&) {
    tell(fmt::format("Answering from the tree alone: {}\n", current_error().what()));
  }
  return *tables_;
}

std::optional<Choice> Answers::choose_in(const PlayedGame& game) const {
  if (!has_past(game)) {
    if (auto analysis = analyse(tree_, game.position())) return Choice{*std::move(analysis)};
  }
  return choose(&tree_, tables_for(game.position()), game);
}

std::vector<Move> Answers::line_of(const PlayedGame& game, const Choice& choice) const {
  if (choice.is_by_tables) return {choice.best().move};
  return has_past(game) ? playable_line(&tree_, game, choice.best().move)
                        : best_line(tree_, choice.position);
}

std::string Answers::page(const PlayedGame& game, const Choice& choice) const {
  const Position& position = choice.position;
  const std::vector<Move> line = line_of(game, choice);
  const int ply = game.plies() + (position.side_to_move() + game.plies()) % 2;
  const BookNode in_book = book_ ? book_->probe(game.place()) : BookNode{};
  std::string text =
      fmt::format("{}\n{}\n{} to move: {}\nBest line: {}\n\nScores are in pawns, for {}.\n",
                  diagram(position), to_fen(position, chess960()),
                  side_name(position.side_to_move()), score_in_words(choice.best().score),
                  line_to_san(position, line, ply), side_name(position.side_to_move()));
  for (const ScoredMove& move : choice.moves) {
    text += fmt::format("  {:<8}{:>12}  {}{}{}\n", to_san(position, move.move),
                        score_in_words(move.score), source_of(move.leaf),
                        marks_of(choice, move.move), statistics_of(in_book, move.move));
  }
  if (choice.is_by_tables) {
    return text +
           fmt::format("\nFrom the tablebases, by DTZ with the clock at {}.\n", game.clock());
  }
  const Provenance provenance = provenance_of(tree_, position, line);
  text += fmt::format("\nScored by {}.\n", provenance.scored_by);
  for (const std::string& older : provenance.older) {
    text += fmt::format(
        "The verdict still rests on an older evaluator: {}. See `grow --rescore`.\n", older);
  }
  return text + fmt::format("From checkpoint {}, of {} positions.\n", tree_.manifest().number,
                            with_commas(tree_.manifest().tally[Tally::kStored]));
}

std::string Answers::row(const PlayedGame& game, const Choice& choice) const {
  const ScoredMove& best = choice.best();
  return fmt::format("{}\t{}\t{}{}{}\n", to_fen(choice.position, chess960()),
                     to_san(choice.position, best.move), score_in_words(best.score),
                     marks_of(choice, best.move),
                     book_ ? statistics_of(book_->probe(game.place()), best.move) : "");
}

std::string Answers::json(const PlayedGame& game, const Choice& choice, bool with_line) const {
  std::string text;
  append_json(text, tree_, choice);
  text.erase(text.rfind('}'));
  if (with_line) {
    const std::vector<Move> line = line_of(game, choice);
    text += R"(, "line": )" + moves_json(line, chess960());
    if (!choice.is_by_tables) text += provenance_json(provenance_of(tree_, choice.position, line));
  }
  if (choice.is_by_tables) text += R"(, "by_tables": true)";
  if (!choice.repeating.empty())
    text += R"(, "repeats": )" + moves_json(choice.repeating, chess960());
  if (!choice.too_slow.empty()) {
    text += R"(, "fifty_moves": )" + moves_json(choice.too_slow, chess960());
  }
  if (book_) text += R"(, "book": )" + book_moves_json(book_->probe(game.place()));
  return std::move(text) + "}\n";
}

}  // namespace banyan::cli
