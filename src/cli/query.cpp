#include <fmt/format.h>

#include <iostream>

#include "banyan/chess/epd.hpp"
#include "banyan/chess/fen.hpp"
#include "banyan/chess/movegen.hpp"
#include "banyan/chess/notation.hpp"
#include "banyan/cli/answers.hpp"
#include "banyan/cli/commands.hpp"
#include "banyan/cli/output.hpp"
#include "banyan/cli/scoring_options.hpp"

namespace banyan::cli {
namespace {

/// Says where the moves leave the tree, and what it knows of the move that does.
std::string where_it_ends(const TreeView& tree, Position position, std::span<const Move> moves) {
  const Position start = position;
  for (std::size_t ply = 0; ply < moves.size(); position = position.after(moves[ply++])) {
    const auto analysis = analyse(tree, position);
    if (!analysis) break;
    const ScoredMove& move = analysis->of(moves[ply]);
    if (move.leaf.is_expanded()) continue;
    return fmt::format("; the tree ends at {} ({} for {}, {})",
                       line_to_san(start, moves.first(ply + 1)), score_in_words(move.score),
                       side_name(position.side_to_move()), source_of(move.leaf));
  }
  return "";
}

std::string place_of_line(std::size_t number) {
  return fmt::format("standard input: line {}", number);
}

bool read_question(std::string& line, std::size_t number) {
  try {
    return read_text_line(std::cin, line);
  } catch (const Error& error) {
    throw error.at(place_of_line(number));
  }
}

class Query : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"query", "Show every move of a position with its score, and the best line",
            "banyan query tree --moves \"1.e4 c5\""};
  }

  std::vector<Option> options() override {
    return {
        tree_argument(setup_.tree),
        {"fen", "FEN",
         "The position, startpos, or - for one a line on standard input (default: the first root)",
         [this](const std::string& field) { fen_ += (fen_.empty() ? "" : " ") + field; }, true},
        {"--moves", "MOVES", "Moves to play from there first, in SAN or UCI",
         [this](const std::string& text) { moves_ = text; }},
        {"--clock", "PLIES",
         "Plies without a capture or pawn move, before --moves (default: the FEN's)",
         [this](const std::string& text) {
           clock_ = parse_count_within(text, 0, PlayedGame::kFiftyMoves);
           setup_.has_clock = true;
         }},
        {"--book", "BOOK", "Show this book's statistics beside the scores",
         [this](const std::string& text) { setup_.book = text; }},
        {"--syzygy", "DIR", "Endgame tables (default: the tree's)",
         [this](const std::string& text) { setup_.tables = text; }},
        flag("--line", "With - and --json: add each best line", with_line_),
        json_flag(json_)};
  }

  int run() override {
    const Answers answers{setup_};
    return fen_ == "-" ? answer_each_line(answers) : answer_one(answers);
  }

 private:
  [[nodiscard]] int answer_one(const Answers& answers) const {
    if (!fen_.empty() && !names_position(fen_)) {
      throw bad_input(fmt::format("'{}' is not a FEN", fen_),
                      "Give moves in quotes, as in --moves \"1.e4 c5\".");
    }
    PlayedGame game = start_of(answers, fen_);
    const Position start = game.position();
    const std::vector<Move> moves = parse_moves(start, moves_, answers.chess960());
    for (const Move move : moves) game.play(move);

    const auto choice = answers.choose_in(game);
    if (!choice) {
      const std::string fen = to_fen(game.position(), answers.chess960());
      throw Error{Fault::kAnswerIsNo,
                  fmt::format("{}: {} is not stored{}", setup_.tree.string(), fen,
                              where_it_ends(answers.tree(), start, moves)),
                  has_legal_move(game.position())
                      ? fmt::format("To analyse it, run `banyan grow` with --root \"{}\".", fen)
                      : "The game is over there."};
    }
    print(json_ ? answers.json(game, *choice, true) : answers.page(game, *choice));
    return 0;
  }

  /// A bad line gets an answer too, so that the answers stay in step with the questions.
  [[nodiscard]] int answer_each_line(const Answers& answers) const {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int exit_code = 0;
    std::size_t number = 1;
    for (std::string line; read_question(line, number); ++number) {
      try {
        print(answer_line(answers, row_content(line)));
      } catch (const Error& error) {
        if (error.fault() != Fault::kBadInput) throw;
        exit_code = complain(error.at(place_of_line(number)));
        print(json_ ? fmt::format("{{\"error\": \"bad input on line {}\"}}\n", number)
                    : fmt::format("bad input on line {}\n", number));
      }
      // A program that waits for each answer gets it at once, and a file is not slowed.
      if (std::cin.rdbuf()->in_avail() <= 0) finish_output();
    }
    return exit_code;
  }

  [[nodiscard]] std::string answer_line(const Answers& answers, const std::string& line) const {
    if (line.empty()) return "";
    const bool is_position = names_position(line);
    PlayedGame game = start_of(answers, is_position ? line : "");
    for (const std::string& moves : {is_position ? "" : line, moves_}) {
      if (moves.empty()) continue;
      for (const Move move : parse_moves(game.position(), moves, answers.chess960()))
        game.play(move);
    }
    if (const auto choice = answers.choose_in(game)) {
      return json_ ? answers.json(game, *choice, with_line_) : answers.row(game, *choice);
    }
    const std::string fen = to_fen(game.position(), answers.chess960());
    return json_ ? R"({"fen": ")" + fen + "\", \"stored\": false}\n" : fen + "\t-\tnot stored\n";
  }

  static bool names_position(std::string_view text) {
    return text.starts_with("startpos") ||
           (text.find('/') != std::string_view::npos && !text.ends_with("1/2-1/2"));
  }

  [[nodiscard]] PlayedGame start_of(const Answers& answers, const std::string& fen) const {
    PlayedGame game = fen.empty() ? PlayedGame{BookPosition{answers.tree().manifest().roots.at(0)}}
                                  : PlayedGame::parse(fen, answers.chess960());
    return clock_ && game.plies() == 0 ? PlayedGame{game.place(), *clock_} : game;
  }

  Answers::Setup setup_;
  std::optional<int> clock_;
  bool with_line_ = false;
  std::string fen_;
  std::string moves_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> query_command() { return std::make_unique<Query>(); }

}  // namespace banyan::cli
