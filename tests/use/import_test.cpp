#include "use/use_fixture.hpp"

namespace banyan::test {
namespace {

using Import = UseTest;

TEST_F(Import, ExpandsJustTheLinesAndASecondTimeChangesNothing) {
  here.write("lines.pgn", kRepertoire);
  const Outcome first = run(banyan({"import", "tree", "lines.pgn"}));
  EXPECT_THAT(first.err, HasSubstr("The lines have 12 new positions. With ")) << first;
  const auto rows = by_fen({"dump", "tree"});
  EXPECT_EQ(rows.size(), 12);
  EXPECT_TRUE(rows.contains(fen_after("e4 c5 Nf3 d6")));
  EXPECT_EQ(json(banyan({"inspect", "tree", "--deep"}))["orphan_records"], 0);
  const auto before = fingerprint(here / "tree");
  import_lines(kRepertoire);
  EXPECT_EQ(fingerprint(here / "tree"), before);
}

TEST_F(Import, TakesTheMostPlayedFirstAndResumesOnOtherRanks) {
  const std::string games = "1. a3 a6 *\n\n1. d4 d5 *\n\n1. d4 d5 2. c4 *\n";
  const Words singly{"--batch-floor", "1", "--batch-cap", "1"};
  EXPECT_EQ(import_lines(games, singly + Words{"--positions", "60"})["line_positions_left"], 3);
  EXPECT_TRUE(by_fen({"dump", "tree"}).contains(fen_after("d4 d5")));
  EXPECT_EQ(json(on_ranks(3, banyan({"import", "tree", "lines.pgn"})))["digest"],
            json(banyan({"import", "whole", "lines.pgn"}))["digest"]);
}

TEST_F(Import, EndsAtFinalPositionsAndAddsOnlyRootsThatItNeeds) {
  const std::string ending = "8/8/8/4k3/8/8/3r4/4K3 w - - 0 1";
  import_lines("1. f3 e5 2. g4 Qh4# 0-1\n\n[FEN \"" + fen_after("f3") + "\"]\n\n1... d5 *\n\n" +
               "[FEN \"" + ending + "\"]\n\n1. Kxd2 Kd4 *\n");
  const auto rows = by_fen({"dump", "tree"});
  EXPECT_EQ(rows.size(), 6);
  EXPECT_TRUE(rows.at(ending).contains("root"));
  EXPECT_FALSE(rows.at(fen_after("f3")).contains("root"));
}

TEST_F(Import, ReadsEveryBookAndJoinsUpOneForBlackAlone) {
  here.write("games.txt", "e4 c5 Nf3 d6\nd4 Nf6\n");
  for (const std::string book : {"book.bin", "book.ctg", "book.h5"}) {
    succeed({"book", "make", book, "games.txt", "--side", "black"});
    succeed({"import", book + ".tree", book});
    const auto rows = by_fen({"dump", book + ".tree"});
    EXPECT_EQ(rows.size(), 7) << book;
    EXPECT_FALSE(rows.at(fen_after("e4 c5 Nf3")).contains("root")) << book;
  }
}

TEST_F(Import, RefusesAFileWithoutChessAndLeavesNoTree) {
  here.write("empty.pgn", "");
  EXPECT_TRUE(refused(run(banyan({"import", "tree", "empty.pgn"})), 2, "holds no line"));
  EXPECT_FALSE(std::filesystem::exists(here / "tree"));
}

TEST_F(Import, AFocusSharesTheEffortUntilItIsDropped) {
  // The first end is deep, and lies behind blunders that no selection from the root would pass.
  const std::array<std::string, 2> ends{"e4 e5 Qh5 Nc6 Qxf7 Kxf7 Ba6 bxa6", "d4 d5 c4 e6"};
  here.write("games.txt", ends[0] + '\n' + ends[1] + '\n');
  grow({"tree", "--focus", "games.txt", "--positions", "10k"});
  const Json later = grow({"tree", "--positions", "40k"}, 2);
  EXPECT_EQ(grow({"once", "--focus", "games.txt", "--positions", "40k"})["digest"],
            later["digest"]);
  const auto share_below = [&](const std::string& end) {
    return json(banyan({"export", "tree", "part.epd", "--force", "--moves", end}))["positions"]
               .get<double>() /
           later["expanded_positions"].get<double>();
  };
  for (const std::string& end : ends) EXPECT_NEAR(share_below(end), 0.5, 0.06) << end;
  EXPECT_FALSE(by_fen({"dump", "tree"}).contains(fen_after("Nf3")));
  grow({"tree", "--no-focus", "--positions", "100k"});
  EXPECT_TRUE(by_fen({"dump", "tree"}).contains(fen_after("Nf3")));
}

TEST_F(Import, ACleanupTakesTheLinesThatItCutsOutOfTheFocus) {
  here.write("games.txt", "e4 e5 Qh5 Nc6 Qxf7 Kxf7 Ba6 bxa6\nd4 d5\n");
  grow({"tree", "--focus", "games.txt", "--positions", "5k"});
  EXPECT_THAT(run(banyan({"cleanup", "tree", "--above", "200"})).err,
              testing::HasSubstr("focus that were cut: 1."));
  EXPECT_THAT(run(banyan({"grow", "tree", "--positions", "9k"})).err,
              testing::HasSubstr("ends of 1 line"));
}

}  // namespace
}  // namespace banyan::test
