// Ordinary situations in which book builders go wrong, each with the right answer.

#include "book_program.hpp"
#include "chess/games.hpp"

namespace banyan::test {
namespace {

using Pitfall = BookTest;

constexpr BookKey kStartKey = 0x463b96181691fc9c;
constexpr BookKey kAfterE4Key = 0x823c9b50fd114196;
constexpr int kE4 = 0x031c, kD4 = 0x02db, kC4 = 0x029a, kG4 = 0x039e, kC5 = 0x0ca2;

TEST_F(Pitfall, OneBadGameIsReportedAndTheRestGoOn) {
  const Json report = make_of("1. e4 e5 1-0\n1. d4 d5 2. Ke3 0-1\n1. c4 c5 1/2-1/2\n", "b.bin");
  EXPECT_EQ(report["games"], 2);
  EXPECT_EQ(report["skipped"], 1);
  EXPECT_EQ(weights("b.bin"), (Weights{{"e4", 2}, {"c4", 1}}));
  EXPECT_THAT(try_make({"b.bin", "games.pgn"}).err,
              HasSubstr("games.pgn: line 2: \"Ke3\" is illegal"));
}

TEST_F(Pitfall, GamesAreSplitInTheRightPlaces) {
  const Json report = make_of(
      "\ufeff[Event \"a\"]\n\n[Result \"1-0\"]\n\n1. e4 e5\n\n[Event \"b\"]\n[Result \"0-1\"]\n\n"
      "{forfeit}\n\n0-1\n[Event \"c\"]\n[Result \"1/2-1/2\"]\n1. d4 d5 1/2-1/2\n",
      "b.bin");
  EXPECT_EQ(report["games"], 3);
  EXPECT_EQ(report["plies"], 4);
  EXPECT_EQ(weights("b.bin"), (Weights{{"e4", 2}, {"d4", 1}}));
}

TEST_F(Pitfall, ZerosCastleAndANullMoveEndsTheLine) {
  EXPECT_EQ(make_of("1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-0 1-0\n1. d4 d5 2. -- Nf6 3. c4 1/2-1/2",
                    "b.h5")["entries"],
            7 + 2);
  EXPECT_EQ(weights("b.h5", "e4 e5 Nf3 Nf6 Bc4 Bc5"), (Weights{{"O-O", 2}}));
  EXPECT_EQ(weights("b.h5", "d4 d5"), Weights{});
}

TEST_F(Pitfall, ARepertoireKeepsItsVariations) {
  EXPECT_EQ(
      make_of("1. e4 e5 (1... c5 2. Nf3 (2. c3)) 2. Nf3 *", "b.bin", {"--variations"})["entries"],
      6);
  EXPECT_EQ(weights("b.bin"), (Weights{{"e4", 1}}));
  EXPECT_EQ(weights("b.bin", "e4 c5"), (Weights{{"Nf3", 1}, {"c3", 1}}));
  EXPECT_THAT(try_make({"b.bin", "games.pgn"}).err,
              HasSubstr("Variations passed over (--variations reads them): 1."));
  make_of("1. e4 (1. d4) 1-0", "b.h5", {"--variations"});
  EXPECT_EQ(probe("b.h5")["d4"]["white_wins"], 0);
}

TEST_F(Pitfall, MovesThatOnlyLostAreKeptOrReported) {
  EXPECT_EQ(make_of("1. e4 e5 2. Nf3 0-1", "b.h5")["entries"], 3);
  EXPECT_EQ(probe("b.h5")["e4"]["black_wins"], 1);
  EXPECT_EQ(make({"b.bin", "games.pgn", "--weights", "uniform"})["entries"], 3);
  EXPECT_EQ(make({"b.bin", "games.pgn", "--weights", "games"})["entries"], 3);
  EXPECT_THAT(try_make({"b.bin", "games.pgn"}).err,
              HasSubstr("only lost or are marked as bad: 2."));
}

TEST_F(Pitfall, UnfinishedGamesAreNoDraws) {
  make_of("1. e4 1-0\n" + repeated("1. d4 *\n", 3), "b.h5");
  EXPECT_EQ(probe("b.h5")["d4"]["draws"], 0);
  EXPECT_EQ(weights("b.h5"), (Weights{{"e4", 2}, {"d4", 1}}));
}

TEST_F(Pitfall, SetUpGamesStartWhereTheySayAndVariantsAreSkipped) {
  const Json report = make_of(
      "[Variant \"From Position\"]\n[FEN \"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - "
      "0 1\"]\n"
      "1... c5 2. Nf3 0-1\n\n[Variant \"Atomic\"]\n1. Nf3 f6 1-0",
      "b.bin");
  EXPECT_EQ(report["skipped"], 1);
  EXPECT_EQ(bytes("b.bin"), polyglot_row(kAfterE4Key, kC5, 2));
  make({"b.h5", "games.pgn"});
  EXPECT_EQ(probe("b.h5", "e4 c5")["Nf3"]["black_wins"], 1);
  EXPECT_EQ(run(banyan({"book", "probe", "b.h5"})).exit_code, 1);
}

TEST_F(Pitfall, E1H1CastlesOnlyWithAKing) {
  for (const auto& [fen, san, uci] : {std::tuple{"4k3/8/8/8/8/8/8/4K2R w K - 0 1", "O-O", "e1g1"},
                                      {"3k4/8/8/8/8/8/6K1/4R3 w - - 0 1", "Rh1", "e1h1"}}) {
    make_of(fmt::format("[FEN \"{}\"]\n{} 1-0", fen, san), "b.bin");
    EXPECT_EQ(bytes("b.bin"), polyglot_row(polyglot_key(BookPosition::parse(fen)), 0x0107, 2));
    EXPECT_EQ(probe("b.bin", "", {fen})[san]["uci"], uci);
  }
}

TEST_F(Pitfall, KeysCountEnPassantAsPolyglotDoes) {
  const std::string pinned = "e4 e5 Nf3 Nc6 d4 exd4 e5 Qe7 c3 d5";
  for (const auto& [line, key] : std::map<std::string, BookKey>{{"Nf3 d5 d4", 0xdd007750f36afec5},
                                                                {"d4 d5 Nf3", 0xdd007750f36afec5},
                                                                {"e4 e6 e5 d5", 0x0cc1835b41412927},
                                                                {"e4 d5 e5 e6", 0x10585d887df9b986},
                                                                {pinned, 0x33294ff4770f1dc6}}) {
    make_of(line + (occurrences(line, " ") == 2 ? " a6" : " a3") + " 1/2-1/2", "b.bin");
    EXPECT_NE(bytes("b.bin").find(polyglot_row(key, 0, 0).substr(0, 8)), std::string::npos) << line;
  }
  for (const char* book : {"b.bin", "b.ctg", "b.h5"}) {
    make_of(pinned + " a3 1-0", book);
    EXPECT_EQ(weights(book, pinned), (Weights{{"a3", 2}}));
    EXPECT_EQ(weights(book, "", {"r1b1kbnr/ppp1qppp/2n5/3pP3/3p4/2P2N2/PP3PPP/RNBQKB1R w KQkq -"}),
              (Weights{{"a3", 2}}));
  }
}

TEST_F(Pitfall, AKeyIsTheSameWhetherOrNotTheMoveIsMade) {
  for_each_random_position(20, [](const Position& position) {
    for (const Move move : legal_moves(position)) {
      EXPECT_EQ(polyglot_key_after(position, polyglot_board_key(position), move),
                polyglot_key(BookPosition{position}.after(move)));
    }
  });
}

TEST_F(Pitfall, AKeyIsFoundHoweverUnevenTheOthersAre) {
  const BookKey start = polyglot_key(BookPosition{});
  for (const auto& [below, above] : {std::pair{0, 0}, {3000, 0}, {0, 3000}, {40, 70}}) {
    std::string rows;
    for (int i = -below; i <= above; ++i) rows += polyglot_row(start + i, 0x031c, 5 + (i != 0));
    here.write("b.bin", rows);
    EXPECT_EQ(weights("b.bin"), (Weights{{"e4", 5}})) << below << " below, " << above << " above";
  }
}

TEST_F(Pitfall, AMoveThatTransposesWasNotPlayed) {
  make_of("1. e4 e5 2. Nf3 Nf6 1-0\n1. e4 e5 2. Nf3 Nf6 0-1\n1. e4 Nf6 2. Nf3 Nxe4 0-1", "b.h5");
  EXPECT_EQ(weights("b.h5", "e4 Nf6 Nf3"), (Weights{{"Nxe4", 2}}));
}

TEST_F(Pitfall, ARepeatedMoveCountsOnceAndCanBeAvoided) {
  make_of("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. Nf3 1/2-1/2\n1. e4 1/2-1/2", "b.h5");
  EXPECT_EQ(probe("b.h5")["Nf3"]["games"], 1);
  EXPECT_EQ(weights("b.h5", "Nf3 Nf6 Ng1 Ng8", {"--avoid-repetition"}), (Weights{{"e4", 1}}));
  EXPECT_EQ(make({"b.txt", "b.h5"})["entries"], 5);
  const Outcome empty = try_make({"b.bin", "games.pgn", "--min-games", "3"});
  EXPECT_THAT(empty.err,
              testing::AllOf(HasSubstr("--min-games 3"), HasSubstr("b.bin has no moves")));
  EXPECT_EQ(bytes("b.bin"), "");
}

TEST_F(Pitfall, WeightsAreScaledOnceAndNeverWrap) {
  const std::string e4 = repeated("1. e4 1-0\n", 40'000);
  const std::string d4 = repeated("1. d4 1-0\n", 20'000);
  make_of(e4 + d4 + "1. c4 1/2-1/2", "a.bin", {"--min-games", "1"});
  make_of("1. c4 1/2-1/2\n" + d4 + e4, "b.bin", {"--min-games", "1"});
  EXPECT_EQ(weights("a.bin"), (Weights{{"e4", 65535}, {"d4", 32768}, {"c4", 1}}));
  EXPECT_EQ(bytes("a.bin"), bytes("b.bin"));

  here.write("a.bin", polyglot_row(kStartKey, kE4, 40000) + polyglot_row(kStartKey, kD4, 10000));
  here.write("b.bin", polyglot_row(kStartKey, kE4, 40000) + polyglot_row(kStartKey, kC4, 20000));
  make({"sum.bin", "a.bin", "b.bin"});
  EXPECT_EQ(weights("sum.bin"), (Weights{{"e4", 65535}, {"c4", 16384}, {"d4", 8192}}));
  make({"first.bin", "a.bin", "b.bin", "--merge", "first"});
  EXPECT_EQ(bytes("first.bin"), bytes("a.bin"));
}

TEST_F(Pitfall, FiltersChooseByRatingDatePlayerAndShare) {
  const auto game = [](auto... fields) {
    return fmt::format(
        "[White \"{}\"][WhiteElo \"{}\"][Black \"{}\"][BlackElo \"{}\"][Date \"{}\"] {}\n",
        fields...);
  };
  here.write("games.pgn", game("Ann", 2500, "Bob", 2450, "2020.05.01", "1. e4 e5 1-0") +
                              game("Bob", 2450, "Ann", 2500, "2021.??.??", "1. e4 c5 1/2-1/2") +
                              game("Cat", "?", "Dan", "", "????.??.??", "1. e4 e6 0-1") +
                              game("Ann", 2500, "Eve", 1900, "2010.01.01", "1. d4 d5 1-0"));
  const auto kept = [&](const Words& filter) {
    make(Words{"b.txt", "games.pgn", "--force"} + filter);
    return bytes("b.txt");
  };
  EXPECT_EQ(kept({"--min-elo", "2400"}), "1.e4 c5\n1.e4 e5\n");
  EXPECT_EQ(kept({"--since", "2020"}), "1.e4 c5\n1.e4 e5\n");
  EXPECT_EQ(kept({"--until", "2020-05"}), "1.e4 e5\n1.d4 d5\n");
  EXPECT_EQ(kept({"--result", "0-1"}), "1.e4 e6\n");
  EXPECT_EQ(kept({"--min-share", "30%", "--plies", "1"}), "1.e4\n");
  EXPECT_EQ(kept({"--player", "bob", "--side", "white"}), "1.e4\n");
  make({"b.h5", "games.pgn", "--player", "Ann"});
  EXPECT_EQ(weights("b.h5"), (Weights{{"e4", 2}, {"d4", 2}}));
  EXPECT_EQ(weights("b.h5", "e4"), (Weights{{"c5", 1}}));
  make({"b.h5", "games.pgn"});
  EXPECT_EQ(probe("b.h5")["e4"]["average_elo"], 2475);
  EXPECT_EQ(probe("b.h5")["e4"]["max_elo"], 2500);
}

TEST_F(Pitfall, AnotherProgramsBookIsReadWholeAndItsFaultsTold) {
  const std::string header = std::string(8, '\0') + "@PG@\n1.0";
  const std::string c5 = polyglot_row(kAfterE4Key, kC5, 5, 77);
  const std::string d4 = polyglot_row(kStartKey, kD4, 1);
  const std::string e4 = polyglot_row(kStartKey, kE4, 65520);
  const std::string g4 = polyglot_row(kStartKey, kG4, 0);
  here.write("a.bin", header + c5 + d4 + e4 + g4);
  const Outcome dumped = run(banyan({"book", "dump", "a.bin"}));
  EXPECT_THAT(dumped.err, HasSubstr("out of order"));
  EXPECT_EQ(occurrences(dumped.out, "fen"), 2U);
  EXPECT_EQ(occurrences(dumped.out, "uci"), 4U);
  make({"b.bin", "a.bin"});
  EXPECT_EQ(bytes("b.bin"), header + e4 + d4 + g4 + c5);

  here.write("black.bin", polyglot_row(7, kE4, 1) + c5);
  EXPECT_THAT(try_make({"b.h5", "black.bin"}).err, HasSubstr("1 of 2 entries were not reached"));
  EXPECT_EQ(weights("b.h5", "e4"), (Weights{{"c5", 5}}));
}

}  // namespace
}  // namespace banyan::test
