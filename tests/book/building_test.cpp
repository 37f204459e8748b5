#include <numeric>
#include <set>

#include "banyan/book/build.hpp"
#include "banyan/chess/notation.hpp"
#include "book_program.hpp"

namespace banyan::test {
namespace {

using Building = BookTest;

std::string joined(const std::vector<std::string>& games) {
  return std::accumulate(games.begin(), games.end(), std::string{});
}

TEST_F(Building, NeitherOrderNorThreadsNorMemoryChangeAByte) {
  std::vector<std::string> games = random_games(1500, 40);
  here.write("a.pgn", joined(games));
  std::ranges::reverse(games);
  here.write("b.pgn", joined(games));
  for (const std::string extension : {".bin", ".h5", ".ctg", ".txt"}) {
    make({"a" + extension, "a.pgn", "--threads", "1", "--min-games", "1"});
    // Far below what the command line allows, so that everything spills and buckets are split.
    const std::uint64_t memory = extension == ".txt" ? 1 << 26 : 1 << 16;
    BookBuilder small{here / ("b" + extension), {.min_games = 1, .memory_bytes = memory}};
    small.read(std::array{here / "b.pgn"});
    EXPECT_GT(small.finish().entries, 30'000U);
    make({"c" + extension, "b.pgn", "--threads", "3", "--min-games", "1"});
    EXPECT_TRUE(bytes("a" + extension) == bytes("b" + extension)) << extension;
    EXPECT_TRUE(bytes("a" + extension) == bytes("c" + extension)) << extension;
  }
  BookBuilder from_book{here / "d.bin", {.memory_bytes = 1 << 16}};
  from_book.read(std::array{here / "a.h5"});
  from_book.finish();
  EXPECT_TRUE(bytes("a.bin") == bytes("d.bin"));
}

TEST_F(Building, KeysThatShareAllButTheirLastBitsAreSorted) {
  std::string rows;
  for (BookKey key = 0; key < 3000; ++key) rows += polyglot_row(~0ULL << 12 | key, 0x031c, 5);
  here.write("a.bin", rows);
  BookBuilder small{here / "b.bin", {.memory_bytes = 1 << 16}};
  small.read(std::array{here / "a.bin"});
  small.finish();
  EXPECT_TRUE(bytes("b.bin") == rows);
}

TEST_F(Building, LinesThatDoNotFitInMemoryAreRefused) {
  here.write("a.pgn", joined(random_games(1500, 40)));
  for (const std::string file : {"b.txt", "b.pgn"}) {
    EXPECT_TRUE(refused(try_make({file, "a.pgn", "--memory", "16M"}), 2, "raise --memory"));
    EXPECT_FALSE(std::filesystem::exists(here / file));
    EXPECT_GT(make({file, "a.pgn", "--memory", "64M"})["entries"], 30'000);
  }
}

TEST_F(Building, ManyGamesGiveAPlayingBookAndSayWhatIsLeftOut) {
  here.write("games.pgn", joined(random_games(1000, 44)));
  const Outcome made = try_make({"direct.bin", "games.pgn"});
  EXPECT_THAT(made.err, testing::AllOf(HasSubstr("--plies 40"), HasSubstr("--min-games 3")));
  make({"all.h5", "games.pgn", "--plies", "40"});
  make({"converted.bin", "all.h5", "--min-games", "3"});
  EXPECT_GT(bytes("direct.bin").size(), 1000U);
  EXPECT_TRUE(bytes("direct.bin") == bytes("converted.bin"));
}

TEST_F(Building, EveryFormatGivesBackTheSameMoves) {
  make_of(joined(random_games(200, 30)), "all.bin", {"--weights", "uniform"});
  for (const std::string book : {"b.h5", "b.ctg", "b.pgn", "b.epd", "b.txt"}) {
    make({book, "all.bin"});
    make({"back.bin", book, "--variations", "--weights", "uniform"});
    EXPECT_TRUE(bytes("back.bin") == bytes("all.bin")) << book;
  }
}

TEST_F(Building, ABookForOneSideIsWalkedAcrossTheOthersMoves) {
  const auto rows = [&](const std::string& book) {
    const std::string all = bytes(book);
    std::set<std::string> found;
    for (std::size_t at = 0; at < all.size(); at += 16) found.insert(all.substr(at, 16));
    return found;
  };
  for (const std::string side : {"white", "black"}) {
    make_of(joined(random_games(60, 120)), "all.bin",
            {"--weights", "uniform", "--side", side, "--plies", "120"});
    EXPECT_GT(rows("all.bin").size(), 2000U);
    for (const std::string book : {"b.h5", "b.ctg"}) {
      make({book, "all.bin"});
      make({"back.bin", book, "--plies", "120", "--weights", "uniform"});
      // CTG adds what it holds with the colours reversed.
      EXPECT_TRUE(std::ranges::includes(rows("back.bin"), rows("all.bin"))) << book << side;
    }
  }
}

TEST_F(Building, MergedHalvesEqualTheWhole) {
  const std::vector<std::string> games = random_games(200, 20);
  make_of(joined({games.begin(), games.begin() + 99}), "a.h5");
  make_of(joined({games.begin() + 99, games.end()}), "a.h5", {"a.h5"});
  make_of(joined(games), "whole.h5");
  EXPECT_TRUE(bytes("a.h5") == bytes("whole.h5"));
}

TEST_F(Building, BarePositionsAndChess960AreKeptOrReported) {
  const std::string bare = "4k3/8/8/8/8/8/4P3/4K3 w - -\n";
  here.write("a.epd", bare + "4k3/8/8/8/8/8/8/1R3K1R w KQ - bm O-O-O;\n");
  make({"a.h5", "a.epd"});
  make({"a.pgn", "a.h5"});
  make({"a.txt", "a.pgn"});
  make({"b.epd", "a.txt"});
  EXPECT_THAT(bytes("b.epd"),
              testing::AllOf(HasSubstr(bare), HasSubstr("1R3K1R w KQ - bm O-O-O;")));
  EXPECT_THAT(try_make({"a.bin", "a.h5"}).err, HasSubstr("they have no move: 1."));
  EXPECT_THAT(try_make({"a.ctg", "a.h5"}).err, HasSubstr("Chess960): 1."));
}

TEST_F(Building, AnEpdsMovesToAvoidAreKeptAndNeverPlayed) {
  here.write("a.epd", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - bm e4; am g4 f3;\n");
  for (const std::string book : {"a.h5", "a.ctg"}) {
    make({book, "a.epd"});
    EXPECT_EQ(weights(book, ""), (Weights{{"e4", 1}, {"f3", 0}, {"g4", 0}})) << book;
  }
  make({"b.epd", "a.epd"});
  EXPECT_THAT(bytes("b.epd"), testing::ContainsRegex("bm e4; am (g4 f3|f3 g4);"));
  EXPECT_THAT(try_make({"a.bin", "a.epd"}).err, HasSubstr("marked as bad: 2."));
}

TEST_F(Building, ACallerSetsScoresWeightsAndMarks) {
  BookNode node;
  const auto add = [&](const char* san, const MoveFacts& facts) {
    node.moves.emplace_back(parse_move(node.place.position, san, false), facts);
  };
  add("e4", {.white_wins = 5'000'000'000,
             .draws = 300,
             .rated = 7,
             .elo_sum = 17'001,
             .weight = 9,
             .score = -31,
             .max_elo = 2850,
             .nag = 1,
             .marks = MoveFacts::kMainMove});
  add("d4", {.weight = 4});
  add("g4", {.weight = 0, .score = -kMate});
  for (const char* name : {"b.h5", "b.ctg"}) {
    BookBuilder builder{here / name, {}};
    builder.add(node);
    builder.finish();
  }
  EXPECT_EQ(open_book(here / "b.h5")->probe({}).moves, node.moves);
  auto moves = probe("b.ctg");
  EXPECT_EQ(moves["e4"]["mark"], "main");
  EXPECT_EQ(moves["e4"]["games"], 0xffffff);
  EXPECT_EQ(moves["d4"]["weight"], 4);
  EXPECT_EQ(moves["g4"]["mark"], "avoid");

  BookBuilder reviser{here / "b.bin",
                      {.revise = [](BookNode& seen) { seen.moves.at(0).weight = 7; }}};
  here.write("a.txt", "e4 e5");
  reviser.read(std::array{here / "a.txt"});
  reviser.finish();
  EXPECT_EQ(weights("b.bin", "e4"), (Weights{{"e5", 7}}));
}

TEST_F(Building, LearningCountsAGameOnceAndSurvivesAMerge) {
  make_of("1. e4 e5 1-0\n1. d4 d5 1-0", "b.h5");
  const std::string win = "[White \"Bot\"]\n[Black \"X\"]\n1. e4 e5 1-0\n";
  here.write("match.pgn", win + win + "[White \"X\"]\n[Black \"Bot\"]\n1. e4 e5 1/2-1/2\n");
  const Words learn = banyan({"book", "learn", "b.h5", "match.pgn", "--player", "Bot"});
  EXPECT_EQ(json(learn)["learnt"], 3);
  EXPECT_TRUE(refused(run(banyan({"book", "make", "b.h5", "games.pgn"})), 2, "as an input too"));
  make({"b.h5", "b.h5", "games.pgn"});
  EXPECT_EQ(json(learn)["learnt"], 0);
  const Json e4 = probe("b.h5")["e4"];
  EXPECT_EQ(e4["games"], 2);
  EXPECT_EQ(e4["played"], 2);
  EXPECT_EQ(e4["points"], 2.0);
  EXPECT_EQ(probe("b.h5", "e4")["e5"]["points"], 0.5);
  EXPECT_TRUE(refused(run(banyan({"book", "learn", "b.h5", "match.pgn", "--player", "Bo"})), 2,
                      "plays in none"));
}

TEST_F(Building, TheFirstInputHidesNeitherMovesNorLearningOfTheNext) {
  make_of("[White \"Bot\"]\n1. e4 e5 1-0", "old.h5");
  EXPECT_EQ(json(banyan({"book", "learn", "old.h5", "games.pgn", "--player", "Bot"}))["learnt"], 1);
  make_of("1. e4 1/2-1/2", "new.h5", {"old.h5", "--merge", "first"});
  const Json e4 = probe("new.h5")["e4"];
  EXPECT_EQ(e4["games"], 1);
  EXPECT_EQ(e4["draws"], 1);
  EXPECT_EQ(e4["played"], 1);

  const std::string bare = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -\n";
  here.write("bare.epd", bare);
  make({"new.h5", "bare.epd", "old.h5", "--merge", "first", "--force"});
  EXPECT_EQ(weights("new.h5", "e4"), (Weights{{"e5", 0}}));
  make({"twice.epd", "bare.epd", "bare.epd", "--merge", "first"});
  EXPECT_EQ(bytes("twice.epd"), bare);
}

TEST_F(Building, ABackslashEscapesABraceOnlyIfAnotherClosesTheComment) {
  const std::string games = R"(1. e4 {a \{ b \} c \} d} e5 {C:\} 2. Nf3 {C:\} Nc6 *)";
  const std::string twice = games + "\n" + games;
  for (const char* plies : {"1", "4"}) {
    const Json report = make_of(twice, "b.bin", {"--plies", plies});
    EXPECT_EQ(report["games"], 2);
    EXPECT_EQ(report["entries"], std::stoi(plies));
  }
}

TEST_F(Building, RowsOfMovesKeepTheirVariationsAndMarksOrSaySo) {
  here.write("a.txt", "1. e4 e5 2. Nf3 (2. Bc4) (2. Qh5?)\n1. g4?\n");
  EXPECT_EQ(make({"b.bin", "a.txt"})["variations_passed_over"], 2);
  make({"b.h5", "a.txt", "--variations"});
  EXPECT_EQ(weights("b.h5"), (Weights{{"e4", 1}, {"g4", 0}}));
  EXPECT_EQ(weights("b.h5", "e4 e5"), (Weights{{"Nf3", 1}, {"Bc4", 1}, {"Qh5", 0}}));
  EXPECT_THAT(try_make({"b.txt", "b.h5"}).err, HasSubstr("read back as playable: 2."));
  EXPECT_THAT(try_make({"b.ctg", "b.h5", "--weights", "uniform"}).err, HasSubstr("--weights"));
}

TEST_F(Building, ReadsCompressedFilesAndRefusesTruncatedOnes) {
  make_of(joined(random_games(50, 20)), "plain.h5");
  make({"plain.h5", "games.pgn", "games.pgn"});
  const auto pipe_in = [&](const std::string& files) {
    std::filesystem::remove(here / "c.h5");
    return run(in_shell("cat " + files + " | \"$@\"", banyan({"book", "make", "c.h5", "-"})));
  };
  EXPECT_EQ(pipe_in("games.pgn games.pgn").exit_code, 0);
  EXPECT_TRUE(bytes("c.h5") == bytes("plain.h5"));
  for (const auto& [tool, file] :
       {std::pair{"gzip", "g.pgn.gz"}, {"bzip2", "g.PGN.BZ2"}, {"zstd", "g.pgn.zst"}}) {
    const Outcome packed =
        run({"sh", "-c", fmt::format("{0} -c games.pgn && {0} -c games.pgn", tool)});
    if (packed.exit_code != 0) GTEST_SKIP() << tool << " is absent";
    here.write(file, packed.out);
    make({"b.h5", file});
    EXPECT_TRUE(bytes("b.h5") == bytes("plain.h5")) << tool;
    EXPECT_EQ(pipe_in(file).exit_code, 0) << tool;
    EXPECT_TRUE(bytes("c.h5") == bytes("plain.h5")) << tool;
    here.write(file, packed.out.substr(0, packed.out.size() - 30));
    EXPECT_TRUE(refused(try_make({"b.h5", file}), 2, "truncated")) << tool;
    EXPECT_TRUE(refused(pipe_in(file), 2, "standard input: byte")) << tool;
  }
}

TEST_F(Building, NamesTheLineOfABrokenGameFarIntoAFile) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    here.write("a.pgn",
               repeated(fmt::format("[Event \"a\"]{0}1. e4 *{0}", end), 30'000) + "1. e5 *");
    EXPECT_THAT(try_make({"a.bin", "a.pgn"}).err, HasSubstr("line 60001: \"e5\""));
  }
}

TEST_F(Building, AFailureLeavesEveryFileAsItWas) {
  here.write("games.pgn", joined(random_games(200, 30)));
  here.write("empty.pgn", "A title\n");
  for (const char* book : {"b.bin", "b.h5", "b.ctg"}) make({book, "games.pgn", "--plies", "2"});
  const auto before = fingerprint(here.path());
  for (const char* book : {"b.bin", "b.h5", "b.ctg"}) {
    EXPECT_TRUE(refused(try_make({book, "empty.pgn"}), 2, "no games"));
    const Words full_disk = in_shell("trap '' XFSZ; ulimit -f 20; exec \"$@\"",
                                     banyan({"book", "make", book, "games.pgn"}));
    EXPECT_TRUE(refused(run(full_disk), 3, "cannot write")) << book;
  }
  EXPECT_TRUE(refused(try_make({"games.pgn", "empty.pgn"}), 2, "the output exists"));
  EXPECT_TRUE(refused(try_make({"b.abk", "games.pgn"}), 2, "no known format"));
  EXPECT_TRUE(refused(try_make({"b.bin", "b.h5", "--min-elo", "2000"}), 2, "a book has no"));
  EXPECT_TRUE(refused(try_make({"b.bin", "games.pgn", "--since", "2020-13"}), 2, "not a date"));
  EXPECT_TRUE(refused(run(banyan({"book", "mend"})), 2, "unknown command 'mend'"));
  EXPECT_EQ(fingerprint(here.path()), before);
}

TEST_F(Building, RefusesTruncatedAndForeignBooks) {
  here.write("games.pgn", joined(random_games(50, 20)));
  for (const std::string book : {"b.bin", "b.h5", "b.ctg"}) {
    make({book, "games.pgn"});
    const std::string whole = bytes(book);
    for (const std::string& wrong :
         {whole.substr(0, whole.size() - 7), bytes("games.pgn").substr(0, 4096)}) {
      here.write(book, wrong);
      EXPECT_TRUE(refused(run(banyan({"book", "probe", book})), 2, book));
    }
  }
}

}  // namespace
}  // namespace banyan::test
