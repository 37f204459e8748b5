#include "use/use_fixture.hpp"

namespace banyan::test {
namespace {

using Export = UseTest;

TEST_F(Export, EachFormatReadBackHoldsTheMovesWithinTheMargin) {
  grow({"tree", "--positions", "20k"});
  const auto tree = by_fen({"dump", "tree"});
  for (const std::string name : {"out.bin", "out.ctg", "out.h5", "out.pgn"}) {
    succeed({"export", "tree", name, "--margin", "25", "--plies", "4"});
    const bool is_pgn = name == "out.pgn";
    if (is_pgn) succeed({"book", "make", "pgn.h5", name, "--variations"});
    const auto book = by_fen({"book", "dump", is_pgn ? "pgn.h5" : name});
    EXPECT_GT(book.size(), 10) << name;
    for (const auto& [fen, row] : book) {
      // CTG has one record for a position and its twin with the colours reversed.
      const bool has_twins = name == "out.ctg";
      if (row["moves"].empty() || (has_twins && !tree.contains(fen))) continue;
      const Json& stored = tree.at(fen);
      std::set<std::string> wanted, held;
      for (const auto& [move, score] : stored["moves"].items()) {
        if (stored["score"].get<int>() - score.get<int>() <= 25) wanted.insert(move);
      }
      for (const Json& move : row["moves"]) held.insert(move["uci"].get<std::string>());
      EXPECT_TRUE(has_twins ? std::ranges::includes(held, wanted) : held == wanted) << name << fen;
      if (name == "out.bin" || name == "out.h5") {
        EXPECT_EQ(row["moves"][0]["uci"], stored["best"]) << name << ' ' << fen;
      }
    }
  }
  EXPECT_THAT(checked_pgn("out.pgn"), HasSubstr("[%eval "));
}

TEST_F(Export, AWonPositionHasOnlyTheMoveThatMakesProgress) {
  grow({"tree", "--root", "8/8/8/4k3/8/8/8/R3K3 w - -", "--positions", "20k"});
  succeed({"export", "tree", "out.h5", "--margin", "500"});
  const auto tree = by_fen({"dump", "tree"});
  int won = 0;
  for (const auto& [fen, row] : by_fen({"book", "dump", "out.h5"})) {
    if (tree.at(fen)["score"] < 100) continue;
    ++won;
    for (const Json& move : row["moves"]) {
      EXPECT_EQ(move["weight"] > 0, move["uci"] == tree.at(fen)["best"]) << fen;
    }
  }
  EXPECT_GT(won, 50);
}

TEST_F(Export, PgnNamesATranspositionAndMarksBlunders) {
  import_lines("1. Nf3 d5 2. d4 Nf6 *\n\n1. d4 d5 2. Nf3 Nf6 *\n\n1. f3 e5 2. g4 *\n");
  succeed({"export", "tree", "out.pgn"});
  const std::string text = checked_pgn("out.pgn");
  EXPECT_THAT(text, testing::ContainsRegex("Transposes to 1.(Nf3 d5 2.d4|d4 d5 2.Nf3)\\}"));
  EXPECT_THAT(text, HasSubstr("2. g4 $4 {[%eval #-1]} 2... Qh4#"));
  succeed({"export", "tree", "out.epd", "--moves", "f3 e5 g4"});
  EXPECT_THAT(read_file(here / "out.epd"),
              testing::EndsWith(" b KQkq - bm Qh4#; ce 32766; dm 1;\n"));
}

TEST_F(Export, ALargePgnIsSplitAndLosesNoMove) {
  const Json grown = grow({"tree", "--positions", "120k"});
  succeed({"export", "tree", "out.pgn", "--margin", "40000"});
  EXPECT_THAT(checked_pgn("out.pgn"), HasSubstr("Continued in a later game"));
  const Json book = json(banyan({"book", "make", "back.h5", "out.pgn", "--variations"}));
  // A position after a double step past a pinned pawn could count twice, but none is so near.
  EXPECT_EQ(book["entries"], grown["stored_positions"]);
}

TEST_F(Export, KeysCountAnEnPassantSquareThatAPinForbids) {
  const std::string root = "8/8/8/8/k2p3R/8/4P3/4K3 w - - 0 1";
  import_lines("[FEN \"" + root + "\"]\n\n1. e4 *\n");
  succeed({"export", "tree", "out.h5"});
  EXPECT_TRUE(by_fen({"book", "dump", "out.h5"}).contains("8/8/8/8/k2pP2R/8/8/4K3 b - e3 0 1"));
}

TEST_F(Export, BalancedOpeningsAreAllTheLevelPositionsOfThatPly) {
  import_lines("1. e4 e5 *\n\n1. d4 d5 2. c4 *\n\n1. e4 b5 *\n");
  succeed({"export", "tree", "out.pgn", "--plies", "2", "--balanced", "90"});
  const std::string text = checked_pgn("out.pgn");
  EXPECT_EQ(occurrences(text, "[Event "), 2);
  EXPECT_THAT(text, testing::AllOf(HasSubstr("1. e4 e5 *"), HasSubstr("1. d4 d5 *")));
}

TEST_F(Export, RefusesWhatItCannotDoAndKeepsTheUsersFile) {
  import_lines(kRepertoire);
  const auto exported = [&](const Words& words) { return run(banyan({"export", "tree"}) + words); };
  EXPECT_TRUE(
      refused(exported({"lines.pgn", "--follow", "lines.pgn", "--force"}), 2, "second PGN"));
  EXPECT_TRUE(refused(exported({"lines.pgn"}), 2, "the output exists"));
  EXPECT_EQ(read_file(here / "lines.pgn"), kRepertoire);
  EXPECT_TRUE(refused(exported({"out.bin", "--moves", "h4"}), 1, "not stored"));
  EXPECT_TRUE(refused(exported({"out.bin", "--margin", "0.5"}), 2, "centipawns"));
  EXPECT_TRUE(refused(exported({"out.doc"}), 2, "extension"));
}

TEST_F(Export, SaysWhichMovesAFormatCannotHold) {
  grow({"tree", "--root", "8/5P1k/5K2/8/8/8/8/8 w - -", "--positions", "2k"});
  EXPECT_THAT(run(banyan({"export", "tree", "out.ctg"})).err, testing::HasSubstr("left out"));
}

TEST_F(Export, FollowingItsOwnOutputReplacesItsVerdictsAndKeepsTheUsers) {
  import_lines("1. e4 e5 2. Qh5 Nc6 3. Qxf7+ Kxf7 *\n");
  here.write(
      "old.pgn",
      "1. e4 $2 {[%eval 9.99] mine [%banyan mark 2] Refuted by 1...a6 2.a3. Better is h4. Really.}"
      " (1. h4 {[%eval 9.99] [%banyan line 2]} h5) (1. g4 {[%banyan line 2]} g5 {idea})"
      " (1. b4 {[%banyan line 1]} b5) e5 $6 {Better is c5.} *");
  succeed({"export", "tree", "new.pgn", "--follow", "old.pgn", "--margin", "900"});
  const std::string text = checked_pgn("new.pgn");
  EXPECT_THAT(text, testing::ContainsRegex("1. e4 \\{[^}]*] mine Really.\\}"));
  for (const char* part : {"g5 {idea}", "b5", "e5 $6", "Better is c5."}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  for (const char* part : {"9.99", "h4", "banyan"}) EXPECT_THAT(text, Not(HasSubstr(part)));
}

TEST_F(Export, NothingSendsTheUserToImportWhatLiesInTheTables) {
  SKIP_WITHOUT(shared_data("syzygy"));
  import_lines(
      "[FEN \"r3k3/8/8/8/8/8/1P5P/R3K3 b - - 0 1\"]\n\n1... Rxa1+ 2. Kd2 Rb1 3. Kc2 Rxb2+ 4. Kxb2 "
      "Kd7 *\n",
      {"--syzygy", shared_data("syzygy")});
  const std::string audit = output(banyan({"book", "audit", "lines.pgn", "tree"}));
  EXPECT_THAT(audit, HasSubstr("decided the game: 2 moves."));
  const std::string notes = run(banyan({"export", "tree", "out.pgn", "--follow", "lines.pgn"})).err;
  EXPECT_THAT(notes, testing::ContainsRegex("after a tablebase position.*: 2"));
  EXPECT_THAT(audit + notes, Not(HasSubstr("import")));
  EXPECT_TRUE(
      refused(run(banyan({"grow", "tree", "--focus", "lines.pgn"})), 2, "inside the tablebases"));
}

TEST_F(Export, AnAuditOrdersByFrequencyAndATreeBarsWhatItRefutes) {
  import_lines("1. e4 e5 2. Ba6 *\n\n1. d4 e5 2. Bh6 *\n");
  here.write("games.txt", "d4 e5 Bh6 gxh6 a3\ne4 e5 Ba6\ne4 e5 Ba6\ne4 e5 Nf3\n");
  for (const std::string book : {"book.bin", "book.ctg", "book.h5"}) {
    succeed({"book", "make", book, "games.txt"});
    const Json audit = json(banyan({"book", "audit", book, "tree", "--margin", "200"}));
    ASSERT_EQ(audit["refuted"].size(), 2) << book;
    EXPECT_EQ(audit["refuted"][0]["san"], "Ba6");
    EXPECT_EQ(audit["refuted"][0]["line"], Json({"e2e4", "e7e5"}));
    EXPECT_EQ(audit["refuted"][1]["refutation"].size(), 1);
    EXPECT_EQ(audit["uncovered_moves"], 1);
    EXPECT_THAT(audit["missing"].dump(), HasSubstr("dxe5"));
    if (book == "book.h5") {
      EXPECT_EQ(audit["refuted"][0]["frequency"], 0.5);
    }

    succeed({"book", "make", book, "games.txt", "--tree", "tree", "--margin", "200"});
    EXPECT_EQ(weights(book, "e4 e5")["Ba6"], 0) << book;
    EXPECT_GT(weights(book, "e4 e5")["Nf3"], 0) << book;
    EXPECT_GT(weights(book, "d4 e5")["dxe5"], 0) << book;
    EXPECT_THAT(json(banyan({"book", "audit", book, "tree", "--margin", "200"}))["refuted"],
                testing::IsEmpty());
  }
}

// The commands of docs/repertoire.md, with a small depth and a target in place of the night.
TEST_F(Export, TheWalkThroughEndsInABookThatPolyglotPlays) {
  const std::string polyglot = "/usr/games/polyglot";
  SKIP_WITHOUT(kStockfish);
  SKIP_WITHOUT(polyglot);
  here.write("rep.pgn", kRepertoire);
  succeed({"import", "tree", "rep.pgn", "--engine", "stockfish", "--depth", "3"});
  succeed({"grow", "tree", "--focus", "rep.pgn", "--positions", "600"});
  EXPECT_THAT(output(banyan({"book", "audit", "rep.pgn", "tree", "--side", "white"})),
              HasSubstr("1.e4 e5 2.Qh5 Nc6 3.Qxf7+\n"));
  succeed({"export", "tree", "checked.pgn", "--follow", "rep.pgn", "--side", "white"});
  const std::string text = checked_pgn("checked.pgn");
  for (const char* part : {R"(O'Kelly \"Alb\")", "] my main move", "3. Qxf7+ $4", "by 3...Kxf7"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  const Words book = banyan({"export", "tree", "white.bin", "--side", "white", "--force"});
  EXPECT_THAT(run(book).err, HasSubstr("--no-focus"));
  succeed({"grow", "tree", "--no-focus", "--positions", "1500"});
  const Outcome exported = run(book);
  EXPECT_EQ(exported.exit_code, 0);
  EXPECT_THAT(exported.err, Not(HasSubstr("--no-focus")));

  const Json root = json(banyan({"query", "tree"}));
  const Outcome played = run(in_shell(
      R"(printf 'uci\nisready\nposition startpos\ngo movetime 100\n' > in; : > out
         { cat in; until grep -q bestmove out; do sleep 0.1; done; echo quit; } | "$@" > out; cat out)",
      {polyglot, "-noini", "-ec", kStockfish, "-pg", "Book=true", "-pg", "BookFile=white.bin",
       "-pg", "BookRandom=false"}));
  EXPECT_THAT(played.out, HasSubstr("bestmove " + root["best"].get<std::string>()));
  EXPECT_THAT(played.out, Not(HasSubstr(" seldepth ")));
}

}  // namespace
}  // namespace banyan::test
