#include <fstream>
#include <sstream>

#include "banyan/chess/epd.hpp"
#include "eval/scores.hpp"
#include "support/shared_data.hpp"

namespace banyan::test {
namespace {

using testing::AllOf;
using testing::AnyOf;
using testing::Gt;
using testing::Lt;

TEST(Strength, OpensInTheCentreWithASmallEdge) {
  const Scores scores{Position::start()};
  EXPECT_THAT(scores.best_san(), AnyOf("e4", "d4", "Nf3", "c4"));
  EXPECT_THAT(scores.best(), AllOf(Gt(5), Lt(50)));
  EXPECT_LT(scores.of("g4"), -20);
}

TEST(Strength, TakesWhatHangsAndLeavesWhatIsGuarded) {
  EXPECT_EQ(Scores{position_after("e4 e5 Nf3 Qh4")}.best_san(), "Nxh4");
  EXPECT_LT(Scores{position_after("e4 e5 Qh5 Nc6")}.of("Qxe5"), -400);
  EXPECT_LT(Scores{position_after("e4 e5")}.of("Ba6"), -250);
}

TEST(Strength, SeesAForkWithCheck) {
  const Scores scores{"q3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 w - -"};
  EXPECT_EQ(scores.best_san(), "Nc7+");
  EXPECT_GT(scores.best(), 100);
}

TEST(Strength, MoreMaterialIsWorthMore) {
  const int rook = Scores{"4k3/8/8/8/8/8/8/R3K3 w - -"}.best();
  const int army = Scores{"4k3/8/8/8/8/8/PPPPPPPP/RNBQKBNR w - -"}.best();
  EXPECT_GT(rook, 300);
  EXPECT_GT(army, rook);
  EXPECT_LT(Scores{"6rk/6pp/8/8/8/QQQ5/QQQ5/QQQ1K3 b - -"}.best(), -army);
}

TEST(Strength, KnowsWhetherAPawnOutrunsTheKing) {
  EXPECT_GT(Scores{"8/8/8/P7/8/7k/8/K7 w - -"}.best(), 250);
  EXPECT_LT(Scores{"k7/8/8/P7/8/8/8/K7 w - -"}.best(), 100);
}

TEST(Strength, Scores45PercentOfTheStrategicTestSuite) {
  const std::filesystem::path file = shared_data("epd/suites/sts-v3.epd");
  SKIP_WITHOUT(file);
  std::ifstream in{file};
  int points = 0, most = 0;
  for_each_epd(in, file.string(), false, [&](const Epd& epd) {
    const std::string choice = to_uci(Scores{epd.position}.best_move(), false);
    std::istringstream moves{std::string{epd.operand("c9")}};
    std::istringstream rewards{std::string{epd.operand("c8")}};
    std::string move;
    for (int reward = 0; moves >> move && rewards >> reward;) points += move == choice ? reward : 0;
    most += 10;
  });
  std::cout << "STS: " << points << " of " << most << " points\n";
  EXPECT_EQ(most, 15'000);
  EXPECT_GE(100 * points, 45 * most);
}

}  // namespace
}  // namespace banyan::test
