#include "banyan/chess/pgn.hpp"

#include <gmock/gmock.h>

#include <random>

#include "banyan/chess/movegen.hpp"
#include "banyan/chess/notation.hpp"

namespace banyan {
namespace {

std::vector<ReadGame> pgn_games(const std::string& text,
                                PgnOptions options = {.variations = true, .comments = true}) {
  std::vector<ReadGame> games;
  PgnReader reader{text, options};
  for (ReadGame game; reader.next(game);) games.push_back(game);
  return games;
}

/// Each game's main line and result, or its flaw.
std::vector<std::string> pgn_summary(const std::string& text, int plies = kAllPlies) {
  std::vector<std::string> lines;
  for (const ReadGame& game : pgn_games(text, {.plies = plies})) {
    std::vector<Move> moves(game.moves.size());
    std::ranges::transform(game.moves, moves.begin(), &GameMove::move);
    lines.push_back(game.flaws.empty() ? line_to_san(game.start, moves) + ' ' +
                                             std::string{result_text(game.result)}
                                       : game.flaws[0].cause);
  }
  return lines;
}

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Pgn, ReadsMovesAsPeopleTypeThem) {
  for (const char* text :
       {"1. e4 e5 2. Nf3 1-0", "1.e4 e5 2.Nf31-0", "e2e4 e7e5 g1f3 1:0",
        "1.e4!, e5?! 2.Ng1-f3 +- 1–0", "1. e4 {a (b} 1... e5 $1 ; c\r2. ♘f3(2. f4 {)} 0-1)1-0",
        "My games\n\n1.\u00a0e4 1…e5 2. Nf3 1-0 {end}"}) {
    EXPECT_THAT(pgn_summary(text), ElementsAre("1.e4 e5 2.Nf3 1-0")) << text;
  }
}

TEST(Pgn, FindsTheSameGamesAndResultsUnderAPlyLimit) {
  const std::string text =
      "1. e4 e5 2. Nf3 {1-0\n1. d4} (2. f4 1-0) 0-1 1. d4 d5 2. c4\n1. c4 e5 1/2-1/2\n"
      "1. a3 a6 2. h3 ½-½\n\nh3 h6 a3 1:0\nb3 b6 *";
  EXPECT_THAT(pgn_summary(text, 1), ElementsAre("1.e4 0-1", "1.d4 *", "1.c4 1/2-1/2",
                                                "1.a3 1/2-1/2", "1.h3 1-0", "1.b3 *"));
  EXPECT_EQ(pgn_summary(text).size(), 6U);
}

TEST(Pgn, KeepsVariationsCommentsAndAnnotations) {
  const ReadGame game =
      pgn_games("{Hi} 1. e4 e5 {solid} ({or} 1... c5! 2. Nf3 (2. c3 $6)) 2. Nf3 *").at(0);
  EXPECT_THAT(
      to_pgn(game),
      HasSubstr("\n\n{Hi} 1. e4 e5 {solid} (1... c5 $1 {or} 2. Nf3 (2. c3 $6)) 2. Nf3 *\n"));
  EXPECT_EQ(game.main_line_plies(), 3);
}

TEST(Pgn, ABadMoveInAVariationCostsThatVariationAlone) {
  const ReadGame game = pgn_games("1. e4 (1. d4 d5\n2. Ke3 (2. c4) e5) e5 *").at(0);
  EXPECT_EQ(game.status, ReadGame::Status::kGood);
  EXPECT_EQ(game.moves.size(), 4U);
  EXPECT_EQ(game.flaws.at(0).line, 1U);
}

TEST(Pgn, GoesOnAfterEachKindOfBrokenGame) {
  std::string nested = "1. e4 ";
  for (std::size_t i = 0; i <= kDeepestVariation; ++i) nested += "(1. d4 ";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"1. e4 {open", "comment is never closed"},
      {"1. e4 (1. d4", "variation is never closed"},
      {"1. Sf3", "\"Sf3\" is not a move"},
      {"1. d4 a6 2. Nf3 a5 3. Nd2", "ambiguous"},
      {"1. e4 e5 2. d4 Bb4+ 3. Nc3 a6 4. Nd5", "\"Nd5\" is illegal (White's move 4)"},
      {"[FEN \"8/8 w\"]\n1. e4", "8 ranks"},
      {"1. e4 {" + std::string(kLongestCommentBytes + 1, 'x') + "}", "comment is longer"},
      {nested, "nest more than"}};
  for (const auto& [text, cause] : cases) {
    const auto games = pgn_games(text + "\n\n[Event \"b\"]\n1. d4 {x} *");
    ASSERT_EQ(games.size(), 2U) << cause;
    EXPECT_THAT(games[0].flaws.at(0).cause, HasSubstr(cause));
    EXPECT_EQ(games[1].main_line_plies(), 1);
  }
}

TEST(Pgn, UsersTextStaysText) {
  Game game;
  game.tags.add("White", "a \"b\"]\n\\");
  game.moves[game.add(kGameStart, parse_move(game.start, "e4", false))].comment =
      "} 1-0 {\n[Event \"x\"]";
  const auto games = pgn_games(to_pgn(game));
  ASSERT_EQ(games.size(), 1U);
  EXPECT_EQ(games[0].tags["white"], "a \"b\"] \\");
  EXPECT_EQ(games[0].moves.at(0).comment, ") 1-0 ( [Event \"x\"]");
}

TEST(Pgn, RandomGamesWithVariationsSurviveWriting) {
  std::mt19937 random{5};
  for (int round = 0; round < 100; ++round) {
    Game game;
    for (int last = kGameStart; game.moves.size() < 300;) {
      const MoveList moves = legal_moves(game.position_after(last));
      last = moves.empty() || (last > 0 && random() % 60 == 0)
                 ? static_cast<int>(random() % last)
                 : game.add(last, moves[random() % moves.size()]);
    }
    const std::string text = to_pgn(game);
    EXPECT_EQ(to_pgn(pgn_games(text).at(0)), text);
  }
}

TEST(Pgn, TheShortcutAgreesWithTheGeneralReaderOnEveryPlainMove) {
  std::mt19937 random{6};
  Game game;
  for (int ply = 0; ply < 300; ++ply) {
    const std::string tags = to_pgn(game).substr(0, to_pgn(game).find("\n\n"));
    std::string text;
    std::vector<MoveMatch> expected;
    for (int i = 0; i < 100; ++i) {
      constexpr std::array kStarts{"",   "",   "N",   "Bx", "R",  "Qx", "K",
                                   "Nb", "R1", "Rax", "bx", "ex", "gx"};
      const std::string word =
          kStarts[random() % kStarts.size()] +
          std::string{static_cast<char>('a' + random() % 8), static_cast<char>('1' + random() % 8)};
      text.append(tags).append("\n").append(word).append(" *\n");
      expected.push_back(match_move(game.start, word, false));
    }
    const auto games = pgn_games(text);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      ASSERT_EQ(games.at(i).moves.empty() ? Move{} : games[i].moves[0].move, expected[i].move)
          << tags;
    }
    const MoveList moves = legal_moves(game.start);
    game.start =
        moves.empty() ? Position::start() : game.start.after(moves[random() % moves.size()]);
  }
}

}  // namespace
}  // namespace banyan
