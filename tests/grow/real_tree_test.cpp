#include <gtest/gtest.h>
#include <unistd.h>

#include "banyan/eval/builtin.hpp"
#include "banyan/grow/checkpoint.hpp"
#include "banyan/grow/grower.hpp"
#include "support/ranks.hpp"
#include "support/tree_checker.hpp"

namespace banyan {
namespace {

struct Case {
  const char* name;
  const char* fen;
  bool chess960 = false;
  Layout layout = Layout::narrow();
};

class RealTree : public testing::TestWithParam<Case> {
 protected:
  RealTree() {
    manifest_.settings.chess960 = GetParam().chess960;
    manifest_.settings.layout = GetParam().layout;
    manifest_.roots = {parse_fen(GetParam().fen, GetParam().chess960)};
  }
  ~RealTree() override {
    comm_.on_leader([&] { std::filesystem::remove_all(directory_.path()); });
  }

  /// Resumes from the last checkpoint, if there is one.
  void grow_to(std::uint64_t positions) {
    LiveTree tree{comm_, manifest_.settings};
    if (manifest_.number > 0) load_checkpoint(tree, directory_, manifest_);
    const auto scorer = make_own_scorer(comm_, make_builtin_evaluator());
    Grower grower{tree, manifest_.settings, *scorer, 0};
    RoundResult result = grower.set_roots(manifest_.roots, [] { return false; });
    while (result == RoundResult::kGrew && tree.total()[Tally::kCalculated] < positions) {
      result = grower.run_round([] { return false; });
    }
    save_checkpoint(tree, directory_, manifest_, {Snapshot{.tally = tree.total()}});
    comm_.on_leader([&] { test::TreeChecker{TreeView{directory_}}.expect_promises_kept(); });
  }

  const Comm& comm_ = test::ranks();
  TreeDirectory directory_{Path{testing::TempDir()} /
                           ("banyan-grow-" + std::to_string(comm_.max(::getpid())))};
  Manifest manifest_;
};

TEST_P(RealTree, KeepsThePromisesBeforeAndAfterAResume) {
  grow_to(15'000);
  grow_to(60'000);
}

INSTANTIATE_TEST_SUITE_P(
    From, RealTree,
    testing::Values(Case{"Start", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"},
                    Case{"Middlegame",
                         "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -"},
                    Case{"CastlingRights", "r3k2r/p6p/P6P/8/8/p6p/P6P/R3K2R w KQkq -"},
                    Case{"EnPassant", "4k3/1p3p2/8/2P3P1/1p3p2/8/2P3P1/4K3 w - -"},
                    Case{"Promotions", "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - -"},
                    Case{"PawnEnding", "8/8/8/4k3/8/8/4P3/4K3 w - -"},
                    Case{"Mates", "7k/8/6K1/8/8/8/8/R7 w - -"},
                    Case{"ClosedForEver", "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - -"},
                    Case{"Chess960", "1r4kr/1p5p/1P5P/8/8/1p5p/1P5P/1R4KR w HBhb -", true},
                    Case{"WideRecords", "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q3p/kBNN1KB1 b - -", false,
                         Layout::wide()}),
    [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace banyan
