#include "eval/scores.hpp"

namespace banyan::test {
namespace {

TEST(Builtin, EveryInstructionSetGivesTheSameScores) {
  if (available_instruction_sets().size() < 2) GTEST_SKIP() << "only one instruction set here";
  const auto baseline = make_builtin_evaluator(InstructionSet::kBaseline);
  for (const InstructionSet set : available_instruction_sets()) {
    const auto evaluator = make_builtin_evaluator(set);
    EXPECT_EQ(evaluator->name(), baseline->name());
    for_each_random_position(30, [&](const Position& position) {
      EXPECT_EQ(leaves_of(position, *evaluator), leaves_of(position, *baseline));
    });
  }
}

TEST(Builtin, TheEnvironmentCapsTheInstructionSet) {
  setenv("BANYAN_SIMD", "avx2", 1);
  EXPECT_EQ(instruction_set_cap(), InstructionSet::kAvx2);
  setenv("BANYAN_SIMD", "mmx", 1);
  EXPECT_THROW((void)make_builtin_evaluator(), Error);
  unsetenv("BANYAN_SIMD");
  EXPECT_EQ(instruction_set_cap(), InstructionSet::kAvx512);
}

TEST(Builtin, EarlierCallsChangeNoScore) {
  const auto used = make_builtin_evaluator();
  for_each_random_position(4, [&](const Position& position) {
    EXPECT_EQ(leaves_of(position, *used), leaves_of(position, *make_builtin_evaluator()));
  });
}

/// Old trees go on with any evaluator of their evaluator's name. If the sum changes and the
/// weights have not, raise the version in the name.
TEST(Builtin, TheNameStandsForTheScores) {
  const auto evaluator = make_builtin_evaluator();
  std::uint32_t sum = 0;
  for_each_random_position(10, [&](const Position& position) {
    for (const Leaf leaf : leaves_of(position, *evaluator)) sum = sum * 31 + leaf.score();
  });
  EXPECT_EQ(evaluator->name(), "builtin-1-55bfc15d69d7");
  EXPECT_EQ(sum, 2211498972U);
}

TEST(Builtin, LeavesAreFinalExactlyWhereTheGameEnds) {
  const auto evaluator = make_builtin_evaluator();
  int finals = 0;
  for_each_random_position(60, [&](const Position& position) {
    const MoveList moves = legal_moves(position);
    const std::vector<Leaf> leaves = leaves_of(position, *evaluator);
    for (std::size_t i = 0; i < moves.size(); ++i) {
      const Position child = position.after(moves[i]);
      const bool over = legal_moves(child).empty() || child.insufficient_material();
      finals += int{over};
      EXPECT_EQ(leaves[i].is_open(), !over);
      if (over) continue;
      EXPECT_NE(leaves[i].score(), 0);
      EXPECT_LE(std::abs(leaves[i].score()), kMaxEstimate);
    }
  });
  EXPECT_GT(finals, 10);
}

TEST(Builtin, TheWayToAQuietPositionDoesNotMatter) {
  const int by_castling = Scores{"1kr5/ppp2ppp/8/8/8/8/PPP2PPP/1K5R w H -"}.of("O-O");
  EXPECT_EQ(Scores{"1kr5/ppp2ppp/8/8/8/8/PPP2PPP/5R1K w - -"}.of("Kg1"), by_castling);
  EXPECT_EQ(Scores{"1kr5/ppp2ppp/8/8/8/8/PPP2PPP/5RnK w - -"}.of("Kxg1"), by_castling);
  EXPECT_EQ(Scores{"5r1k/ppp2ppp/8/8/8/8/PPP2PPP/1KR5 b - -"}.of("Kg8"), by_castling);

  const int by_king_move = Scores{"7k/8/3P4/8/8/8/8/3K4 w - -"}.of("Ke1");
  EXPECT_EQ(Scores{"7k/8/8/3pP3/8/8/8/4K3 w - d6"}.of("exd6"), by_king_move);
  EXPECT_EQ(Scores{"8/P6n/7k/8/8/8/8/4K3 w - -"}.of("a8=R"),
            Scores{"8/R6n/7k/8/8/8/8/4K3 w - -"}.of("Ra8"));
}

TEST(Builtin, NamesEachWayThatAGameEnds) {
  const Scores queen{"7k/8/6K1/8/8/8/8/5Q2 w - -"};
  EXPECT_EQ(queen.leaf("Qf8"), Leaf::final(LeafKind::kCheckmate));
  EXPECT_EQ(queen.leaf("Qf7"), Leaf::final(LeafKind::kStalemate));
  const Scores pawn{"8/P7/8/8/8/7k/8/K7 w - -"};
  EXPECT_EQ(pawn.leaf("a8=B"), Leaf::final(LeafKind::kMaterial));
  EXPECT_TRUE(pawn.leaf("a8=R").is_open());
}

TEST(Builtin, AMateSeenInTheSearchIsTheLargestEstimate) {
  // 1.Re8+ Rxe8 2.Rxe8#
  const Scores scores{"r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - -"};
  EXPECT_EQ(scores.leaf("Re8"), Leaf::estimate(-kMaxEstimate));
}

TEST(Builtin, FinishesWithNineQueensEach) {
  for (const char* text : {"kq6/qq6/2qQqQ2/2QqQq2/2qQqQ2/8/6QQ/6QK w - -",
                           "qqqqkqqq/q6q/8/8/8/8/Q3Q3/QQQQKQQQ b - -"}) {
    const Position position = fen(text);
    const auto plain = make_builtin_evaluator(InstructionSet::kBaseline);
    EXPECT_EQ(leaves_of(position, *make_builtin_evaluator()), leaves_of(position, *plain));
    EXPECT_GT(Scores{position}.best(), -kMaxEstimate);
  }
}

}  // namespace
}  // namespace banyan::test
