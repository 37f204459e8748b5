#pragma once

#include "support/program.hpp"
#include "support/shared_data.hpp"
#include "support/tree_checker.hpp"

namespace banyan::test {

inline const std::string kStockfish = "/usr/games/stockfish";
inline const std::string kGnuChess = "/usr/games/gnuchess";

/// The options that name tests/engines/scripted, with its script.
inline Words scripted(const std::string& script = "", int depth = 8) {
  return {"--engine", "\"" SCRIPTED_ENGINE "\" " + script, "--depth", std::to_string(depth)};
}

class EngineTest : public ProgramTest {
 protected:
  [[nodiscard]] Outcome try_to_grow(const Words& arguments, int ranks = 1) const {
    return run(on_ranks(ranks, banyan({"grow"}) + arguments));
  }
  [[nodiscard]] Json query(const Words& arguments) const {
    return json(banyan({"query"}) + arguments);
  }
  void expect_sound(const std::string& tree) const {
    TreeChecker{TreeView{TreeDirectory{here / tree}}}.expect_promises_kept();
  }
};

}  // namespace banyan::test
