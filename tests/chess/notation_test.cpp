#include "chess/games.hpp"

namespace banyan::test {
namespace {

using testing::HasSubstr;

void expect_san(const Position& position, std::initializer_list<const char*> spellings,
                std::string_view san) {
  for (const char* text : spellings) {
    EXPECT_EQ(to_san(position, parse_move(position, text, false)), san) << text;
  }
}

std::string line_refusal(std::string_view line, const Position& position = Position::start()) {
  return refusal([&] { return parse_moves(position, line, false); });
}

TEST(Notation, SanAndUciRoundTrip) {
  for_each_random_position(60, [](const Position& position) {
    for (const Move move : legal_moves(position)) {
      EXPECT_EQ(parse_move(position, to_san(position, move), true), move);
      EXPECT_EQ(parse_move(position, to_uci(move, true), true), move);
    }
  });
}

TEST(Notation, CastlingInUciDependsOnTheVariant) {
  const Position position = fen(kEveryKindFen);
  const Move move = parse_move(position, "O-O-O", false);
  EXPECT_EQ(to_uci(move, false), "e1c1");
  EXPECT_EQ(to_uci(move, true), "e1a1");
  const Position beside = fen("4k3/8/8/8/8/8/8/5K1R w K -");
  EXPECT_EQ(to_san(beside, parse_move(beside, "f1g1", true)), "Kg1");
  EXPECT_EQ(to_san(beside, parse_move(beside, "f1h1", true)), "O-O");
}

TEST(Notation, SanSaysNoMoreOfTheOriginThanItMust) {
  const Position queens = fen("8/7k/8/8/8/Q7/8/Q1Q1K3 w");
  expect_san(queens, {"c1b2"}, "Qcb2");
  expect_san(queens, {"a3b2"}, "Q3b2");
  expect_san(queens, {"a1b2"}, "Qa1b2");
  expect_san(fen("4r2k/8/8/8/8/8/4N3/1N2K3 w"), {"Nc3"}, "Nc3");  // The other knight is pinned.
  expect_san(position_after("f3 e5 g4"), {"Qh4"}, "Qh4#");
}

TEST(Notation, ReadsMovesAsPeopleTypeThem) {
  expect_san(Position::start(), {"nf3", "NF3", "Ng1-f3", "G1F3", "Nxf3+!?", "Ngf3", "♘f3"}, "Nf3");
  expect_san(Position::start(), {"b4", "B4", "Pb4", "b2-b4", "B2B4"}, "b4");
  const Position position = fen(kEveryKindFen);
  expect_san(position, {"0-0", "o-o", "OO", "O–O+", "e1g1", "e1h1", "Ke1-g1"}, "O-O");
  expect_san(position, {"0-0-0", "e1c1", "e1a1"}, "O-O-O");
  expect_san(position, {"b8Q", "b8=q", "b8(Q)", "b8/Q", "b7b8q"}, "b8=Q");
  expect_san(position, {"ba8B", "b7a8b", "BXA8=B"}, "bxa8=B");
  expect_san(position, {"ed6", "exd6e.p.", "exd6 ep", "e5:d6"}, "exd6");
}

TEST(Notation, LetterCaseTellsTheBishopFromTheBPawn) {
  const Position position = fen("4k3/8/8/8/8/2n5/1P1B4/4K3 w");
  expect_san(position, {"bxc3"}, "bxc3");
  expect_san(position, {"Bxc3"}, "Bxc3");
  expect_san(position, {"be3"}, "Be3");
  expect_san(fen("4k3/8/8/8/8/8/1P1B4/4K3 w"), {"bb4"}, "Bb4");
  EXPECT_EQ(match_move(position, "BXC3", false).status, MoveMatch::kAmbiguous);
  EXPECT_EQ(match_move(position, "Bb3", false).status, MoveMatch::kIllegal);
}

TEST(Notation, SaysWhyAMoveIsRefused) {
  const Position position = fen(kEveryKindFen);
  for (const char* text : {"d6", "Kg1", "Kh1", "Nf3", "h4=Q", "b8=K"}) {
    EXPECT_THAT(line_refusal(text, position), HasSubstr("is illegal for White")) << text;
  }
  for (const char* text : {"hello", "e9", "Zf3", "N", "e2e4e5e6e7"}) {
    EXPECT_THAT(line_refusal(text, position), HasSubstr("is not a move")) << text;
  }
  EXPECT_THAT(line_refusal("b8", position), HasSubstr("one of b8=Q, b8=R, b8=B, b8=N."));
  EXPECT_THAT(line_refusal("d4 d5 Nf3 e6 Nd2"),
              HasSubstr("after 1.d4 d5 2.Nf3 e6: \"Nd2\" is ambiguous"));
  EXPECT_THAT(line_refusal("f3 e5 g4 Qh4 a3"), HasSubstr("game is over"));
  EXPECT_THAT(line_refusal("e4 1-0 e5"), HasSubstr("follows the result"));
  EXPECT_THAT(line_refusal("e4 {e5"), HasSubstr("never closed"));
}

TEST(Notation, ReadsLinesWithOrWithoutTrimmings) {
  const Position start = Position::start();
  for (const char* line :
       {"1.e4 c5 2.Nf3", "e2e4,c7c5, g1f3", "1. e4 1... c5 2. Nf3 1/2-1/2", "1 e4 c5\n2 Nf3 *",
        "1.e4 ! 1…c5$1 {sharp :)} (1...e5 (1...e6)) 2.Nf3 +="}) {
    EXPECT_EQ(line_to_san(start, parse_moves(start, line, false)), "1.e4 c5 2.Nf3") << line;
  }
  EXPECT_THAT(parse_moves(start, " ", false), testing::IsEmpty());
  const Position position = fen(kEveryKindFen);
  EXPECT_EQ(line_to_san(position, parse_moves(position, "1.exd6 e.p. Kd7 2.0-0 0-1", false)),
            "1.exd6 Kd7 2.O-O");
}

TEST(Notation, NumbersALineThatBlackBegins) {
  const Position position = position_after("e4");
  const std::vector<Move> line = parse_moves(position, "1... c5 2.Nf3 d6", false);
  EXPECT_EQ(line_to_san(position, line), "1...c5 2.Nf3 d6");
  EXPECT_EQ(line_to_san(position, line, 9), "5...c5 6.Nf3 d6");
}

TEST(Notation, DrawsTheBoard) {
  EXPECT_EQ(diagram(position_after("e4")),
            "8  r n b q k b n r\n"
            "7  p p p p p p p p\n"
            "6  . . . . . . . .\n"
            "5  . . . . . . . .\n"
            "4  . . . . P . . .\n"
            "3  . . . . . . . .\n"
            "2  P P P P . P P P\n"
            "1  R N B Q K B N R\n"
            "   a b c d e f g h\n");
}

}  // namespace
}  // namespace banyan::test
