#include "use/use_fixture.hpp"

namespace banyan::test {
namespace {

/// White, a queen up, has been to the corner and back twice; 5.Kh1 would be the third time there.
const std::string kQueenUp = "6k1/8/8/8/8/8/1Q6/7K b - - 0 1";
const std::string kShuffle = "g8f8 h1g1 f8g8 g1h1 g8f8 h1g1 f8g8";
const std::string kMateInTwo = "6k1/8/5K2/8/8/8/8/7R w - -";

class Play : public UseTest {
 protected:
  /// What `banyan uci` says, with its input held open until that many moves have come.
  [[nodiscard]] std::string talk(const std::string& commands, const Words& arguments = {"tree"},
                                 int moves = 1) const {
    here.write("commands", commands);
    here.write("said", "");
    return output(in_shell("{ cat commands; until [ $(grep -c bestmove said) -ge " +
                               std::to_string(moves) +
                               " ]; do sleep 0.02; done; } | \"$@\" > said; cat said",
                           banyan({"uci"}) + arguments));
  }
};

TEST_F(Play, AnswersFromTheTreeWithSeveralLines) {
  grow({"tree", "--positions", "5k"});
  const Json root = json(banyan({"query", "tree"}));
  const std::string said = talk(
      "uci\r\njunk isready\r\nstop\nsetoption name multipv value 3\nposition\tstartpos\ngo wtime "
      "-5\n");
  EXPECT_THAT(said, HasSubstr("uciok\nreadyok\n"));
  EXPECT_THAT(said, HasSubstr("multipv 1 score cp " + root["score"].dump()));
  EXPECT_EQ(occurrences(said, " multipv "), 3);
  EXPECT_THAT(said, HasSubstr("bestmove " + root["best"].get<std::string>()));
  EXPECT_THAT(talk("go searchmoves h2h4 depth 1\n"), HasSubstr("bestmove h2h4"));
}

TEST_F(Play, HoldsItsMoveBackUntilStopOrPonderhit) {
  grow({"tree", "--positions", "1"});
  for (const std::string commands :
       {"go infinite\nisready\nstop\n", "go ponder\nisready\nponderhit\n"}) {
    const std::string said = talk(commands);
    EXPECT_LT(said.find("readyok"), said.find("bestmove")) << said;
    EXPECT_EQ(occurrences(said, "bestmove"), 1);
  }
}

TEST_F(Play, AlwaysGivesAMove) {
  const std::string mate = "position startpos moves f2f3 e7e5 g2g4\ngo depth 2\n";
  EXPECT_THAT(talk(mate, {}), testing::AllOf(HasSubstr("mate 1"), HasSubstr("bestmove d8h4")));
  EXPECT_THAT(talk(mate, {"absent", "--engine", "false", "--book", "absent.bin"}),
              testing::AllOf(HasSubstr("info string Engine"), HasSubstr("bestmove d8h4")));
  EXPECT_THAT(talk("position startpos moves f2f3 e7e5 g2g4 d8h4\ngo\n", {}),
              HasSubstr("mate 0\nbestmove 0000"));
  EXPECT_THAT(talk("position startpos moves e2e5\ngo\n", {}), HasSubstr("bestmove 0000"));
  here.write("line.txt", "a3\n");
  succeed({"book", "make", "book.bin", "line.txt"});
  EXPECT_THAT(talk("go movetime 50\n", {"--book", "book.bin"}), HasSubstr("bestmove a2a3"));
  SKIP_WITHOUT(kStockfish);
  EXPECT_THAT(talk(mate, {"--engine", kStockfish}),
              testing::AllOf(HasSubstr(" seldepth "), HasSubstr("bestmove d8h4")));
}

TEST_F(Play, FollowsNewCheckpoints) {
  grow({"tree", "--positions", "1"});
  here.write("said", "");
  const std::string script = R"({ echo isready; until grep -q readyok said; do sleep 0.02; done
      "$@" grow tree --positions 20k >&2; echo go; } | "$@" uci tree > said; cat said)";
  const std::string said = output(in_shell(script, banyan({})));
  const Json root = json(banyan({"query", "tree"}));
  EXPECT_THAT(said, HasSubstr("ponder " + root["line"][1].get<std::string>()));
}

TEST_F(Play, AheadItAvoidsARepetitionAndBehindItTakesOne) {
  import_lines("[FEN \"" + kQueenUp + "\"]\n\n" + kShuffle + " *\n");
  const Json ahead = json(banyan({"query", "tree", "--moves", kShuffle}));
  EXPECT_EQ(ahead["moves"]["g1h1"], 0);
  EXPECT_EQ(ahead["repeats"], Json({"g1h1"}));
  EXPECT_GT(ahead["score"], 500);
  const std::string behind =
      "position fen " + kQueenUp + " moves " + kShuffle + " g1h1\ngo depth 3\n";
  for (const Words& tree : {Words{"tree"}, Words{}}) {
    EXPECT_THAT(talk(behind, tree),
                testing::AllOf(HasSubstr("cp 0 "), HasSubstr("bestmove g8f8\n")));
  }
}

TEST_F(Play, MindsTheFiftyMoveRule) {
  grow({"tree", "--root", kMateInTwo, "--positions", "100k"});
  EXPECT_EQ(json(banyan({"query", "tree", "--clock", "97"}))["score"], 15'997);
  const Json late = json(banyan({"query", "tree", kMateInTwo + " 98 80"}));
  EXPECT_EQ(late["score"], 0);
  EXPECT_THAT(late["fifty_moves"].dump(), HasSubstr(late["best"].get<std::string>()));

  grow({"pawn", "--root", "6k1/8/8/8/8/8/P7/R5K1 w - -", "--positions", "1"});
  EXPECT_THAT(talk("position fen 6k1/8/8/8/8/8/P7/R5K1 w - - 98 80\ngo\n", {"pawn"}),
              HasSubstr("bestmove a2"));
}

TEST_F(Play, UsesTheTablesWithTheRealClock) {
  SKIP_WITHOUT(shared_data("syzygy"));
  const Words tables{"--syzygy", shared_data("syzygy")};
  EXPECT_THAT(talk("position fen " + kMateInTwo + " 0 1\ngo\n", tables), HasSubstr("cp 12997 "));
  EXPECT_THAT(talk("position fen 8/8/8/4k3/8/8/8/R3K3 w - - 90 80\ngo\n", tables),
              HasSubstr("cp 0 "));
}

TEST_F(Play, QueryChoosesAsUciDoesInsideTheTablesAndDoesWithoutThem) {
  SKIP_WITHOUT(shared_data("syzygy"));
  const std::string root = "8/8/8/4k3/8/8/8/R3K3 w - -";
  std::filesystem::create_directory_symlink(shared_data("syzygy"), here / "tables");
  grow({"tree", "--root", root, "--syzygy", "tables"});
  const auto query = [&](const Words& words) { return json(banyan({"query", "tree"}) + words); };
  for (const auto& [words, game] : std::vector<std::pair<Words, std::string>>{
           {{"--clock", "0"}, root},
           {{"--moves", "Ra5+"}, root + " moves a1a5"},
           {{"--moves", "Ra5+ Kd4", "--clock", "90"}, root + " 90 80 moves a1a5 e5d4"},
           {{kMateInTwo}, kMateInTwo}}) {
    const Json answer = query(words);
    EXPECT_EQ(answer["by_tables"], true);
    EXPECT_THAT(talk("position fen " + game + "\ngo\n"),
                testing::AllOf(HasSubstr("cp " + answer["score"].dump() + " "),
                               HasSubstr("bestmove " + answer["best"].get<std::string>())));
  }
  EXPECT_EQ(query({kMateInTwo})["score"], 12'997);
  EXPECT_THAT(output(banyan({"query", "tree", "--moves", "Ra5+"})), HasSubstr("clock at 1."));
  EXPECT_EQ(query({})["moves"], dump("tree").at(0)["moves"]);

  std::filesystem::rename(here / "tables", here / "moved");
  const Outcome alone = run(banyan({"query", "tree", "--clock", "9", "--json"}));
  EXPECT_EQ(Json::parse(alone.out)["score"], 12'999);
  EXPECT_THAT(alone.err, HasSubstr("no such directory of tables"));
  EXPECT_EQ(query({kMateInTwo, "--syzygy", "moved"})["score"], 12'997);
}

TEST_F(Play, QueryAnswersEachLineOfItsInput) {
  import_lines("1. e4 e5 *\n");
  succeed({"book", "make", "book.h5", "lines.pgn"});
  const std::string questions = "\xef\xbb\xbf# title\r\n\r\n" + fen_after("e4") +
                                "\r1.e4 e5\nstartpos moves h4\nx/y\nstartpos";
  const Outcome outcome =
      feed(questions, banyan({"query", "tree", "-", "--json", "--book", "book.h5"}));
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("line 6"));
  std::vector<Json> answers;
  std::istringstream lines{outcome.out};
  for (std::string line; std::getline(lines, line);) answers.push_back(Json::parse(line));
  ASSERT_EQ(answers.size(), 5) << outcome;
  EXPECT_EQ(answers[0]["moves"], by_fen({"dump", "tree"}).at(fen_after("e4"))["moves"]);
  EXPECT_EQ(answers[0]["book"][0]["san"], "e5");
  EXPECT_EQ(answers[1]["fen"], fen_after("e4 e5"));
  EXPECT_EQ(answers[2]["stored"], false);
  EXPECT_TRUE(answers[3].contains("error"));
  EXPECT_TRUE(
      refused(feed({"e4\ne\0", 5}, banyan({"query", "tree", "-"})), 2, "standard input: line 2"));
}

TEST_F(Play, PlaysWholeGamesUnderARealClient) {
  const char* python = std::getenv("BANYAN_CHESS_PYTHON");
  if (python == nullptr) GTEST_SKIP() << "BANYAN_CHESS_PYTHON names no Python with python-chess";
  SKIP_WITHOUT(kStockfish);
  grow({"opening", "--positions", "100k"});
  EXPECT_EQ(grow({"ending", "--root", "8/8/8/4k3/8/8/8/R3K3 w - -"})["stopped_by"], "exhausted");
  const Outcome outcome =
      run(Words{python, BANYAN_SOURCE_DIR "/tests/use/play_games.py", kStockfish} + banyan({}));
  EXPECT_EQ(outcome.exit_code, 0) << outcome;
}

}  // namespace
}  // namespace banyan::test
