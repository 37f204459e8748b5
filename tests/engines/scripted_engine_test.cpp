#include <csignal>

#include "banyan/chess/notation.hpp"
#include "engines/engine_fixture.hpp"

namespace banyan::test {
namespace {

/// Reached in the second round, whose other 19 positions go well.
const std::string kAfterE4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR";

class ScriptedEngine : public EngineTest {
 protected:
  [[nodiscard]] Json sound_digest(const Words& job) const {
    return grow(Words{"sound"} + scripted() + job)["digest"];
  }
  /// Each finished search, as its process and the rest.
  [[nodiscard]] std::vector<std::pair<int, std::string>> searches() const {
    std::vector<std::pair<int, std::string>> lines;
    std::ifstream log{here / "log"};
    for (std::pair<int, std::string> line; log >> line.first && std::getline(log, line.second);) {
      lines.push_back(line);
    }
    return lines;
  }
  /// How many of the root's moves have scores from each depth.
  [[nodiscard]] std::map<int, int> depths(const std::string& tree) const {
    std::map<int, int> counts;
    const Json answer = query({tree});
    for (const int score : answer["moves"]) ++counts[std::abs(score) % 100];
    return counts;
  }
};

bool is_running(pid_t process) {
  std::string status;
  std::getline(std::ifstream{"/proc/" + std::to_string(process) + "/stat"}, status);
  return !status.empty() && status.find(") Z ") == std::string::npos;
}

TEST_F(ScriptedEngine, OnlyTheBestMovesGetTheWholeDepth) {
  const Words root{"--positions", "1"};
  grow(Words{"four"} + scripted() + root);
  EXPECT_EQ(depths("four"), (std::map<int, int>{{4, 16}, {8, 4}}));
  grow(Words{"all", "--full-moves", "all"} + scripted() + root);
  EXPECT_EQ(depths("all"), (std::map<int, int>{{8, 20}}));
  for (const std::string lines : {"1", "10"}) {
    grow(Words{lines} + scripted("lines=" + lines) + root);
    EXPECT_GE(depths(lines)[7], 4);
    EXPECT_GE(depths(lines)[3], 10);
    EXPECT_EQ(query({lines})["score"].get<int>() % 100, -7);
  }
  grow(Words{"scores-without-lines"} + scripted("lines=1 fault=terse") + root);
  EXPECT_EQ(dump("scores-without-lines"), dump("1"));
}

TEST_F(ScriptedEngine, NoiseIsPassedOverAndAFaultThatARestartCuresLeavesNoTrace) {
  const Words job{"--positions", "400"};
  const Json digest = sound_digest(job);
  for (const std::string fault :
       {"noise", "crash", "garbage", "omit", "repeat", "bounds", "illegal", "shallow"}) {
    EXPECT_EQ(grow(Words{fault} + scripted("after=5 fault=" + fault) + job)["digest"], digest)
        << fault;
  }
}

TEST_F(ScriptedEngine, ASecondAnswerIsNotTakenForThatOfTheNextSearch) {
  for (const std::string lines : {"lines=1", "lines=256"}) {
    grow(Words{lines + "-once", "--positions", "1"} + scripted(lines));
    grow(Words{lines + "-twice", "--positions", "1"} + scripted(lines + " fault=twice"));
    EXPECT_EQ(dump(lines + "-twice"), dump(lines + "-once")) << lines;
  }
}

TEST_F(ScriptedEngine, MayStopShortAtAMateOrALoneMove) {
  grow(Words{"mate", "--positions", "1"} + scripted("fault=shallow-mate"));
  EXPECT_EQ(query({"mate"})["score"], 10'000);
  grow(Words{"lone", "--root", "k7/8/8/8/8/8/r7/7K w - -", "--positions", "1"} +
       scripted("fault=shallow"));
  EXPECT_EQ(depths("lone"), (std::map<int, int>{{7, 1}}));
}

TEST_F(ScriptedEngine, GetsAChoiceInItsOwnSpelling) {
  grow(Words{"tree", "--positions", "1", "--engine-option", "style=very risky"} + scripted());
  EXPECT_EQ(read_file(here / "style"), "setoption name Style value Very Risky");
}

TEST_F(ScriptedEngine, ATreeRunsOnlyWhatThisUserHasAskedFor) {
  const Words engine{"--engine", "sh -c 'touch ran; exec " SCRIPTED_ENGINE "'"};
  const Words option{"--engine-option", "Style=Solid"};
  const Words more{"tree", "--positions", "99"};
  grow(Words{"tree", "--positions", "1"} + engine + option);
  // From here on, it is someone else's tree.
  std::filesystem::remove_all(here / ".state");
  std::filesystem::remove(here / "ran");
  here.write("line.txt", "e4\n");
  for (const Words& command :
       {Words{"grow"} + more, Words{"grow", "--dry-run"} + more,
        Words{"grow", "--rescore"} + more + option, Words{"import", "tree", "line.txt"}}) {
    EXPECT_TRUE(refused(run(banyan(command)), 2, "would run '" + engine[1]));
  }
  EXPECT_TRUE(refused(try_to_grow(more + engine), 2, "with 'style=Solid'"));
  std::filesystem::copy(here / "tree", here / "damaged", std::filesystem::copy_options::recursive);
  std::filesystem::resize_file(here / "damaged/checkpoint-000001/part-00000.bin", 200);
  EXPECT_TRUE(refused(run(banyan({"inspect", "damaged", "--repair"})), 2, "would run"));
  EXPECT_FALSE(std::filesystem::exists(here / "ran"));

  grow(Words{"tree", "--positions", "1"} + engine + option);
  EXPECT_EQ(grow(more)["searches"], 20);
}

struct Failure {
  std::string fault;
  std::string message;
  int ranks = 1;
};
class LastingFault : public ScriptedEngine, public testing::WithParamInterface<Failure> {};

TEST_P(LastingFault, EndsTheRunWithAMessageAndNoWrongScore) {
  const auto& [fault, message, ranks] = GetParam();
  const std::string timeout = fault == "hang" ? "1.5s" : "60s";
  here.write("broken", "");
  const Outcome outcome =
      try_to_grow(Words{"tree", "--positions", "400", "--engine-timeout", timeout} +
                      scripted("while=broken fen=" + kAfterE4 + " fault=" + fault),
                  ranks);
  EXPECT_TRUE(refused(outcome, 3, message));
  EXPECT_THAT(outcome.err, testing::ContainsRegex(
                               "banyan: engine '.*scripted_engine.*failed 3 times on " + kAfterE4));
  EXPECT_EQ(dump("tree").size(), 1U);

  std::filesystem::remove(here / "broken");
  EXPECT_EQ(grow({"tree", "--positions", "400"})["digest"], sound_digest({"--positions", "400"}));
}

INSTANTIATE_TEST_SUITE_P(
    Engine, LastingFault,
    testing::Values(Failure{"crash", "exited with code 7, saying 'out of cheese'", 2},
                    Failure{"hang", "gave no 'bestmove' in"}, Failure{"garbage", "unreadable line"},
                    Failure{"omit", "did not give 4 exact scores"},
                    Failure{"repeat", "did not give 4 exact scores"},
                    Failure{"bounds", "did not give 4 exact scores"},
                    Failure{"shallow", "stopped at depth 7 of 8"},
                    Failure{"illegal", "illegal move 'a1a1'"}),
    [](const auto& test) { return test.param.fault; });

TEST_F(ScriptedEngine, RoundsBeforeAFailureAreCheckpointed) {
  grow(Words{"sound", "--positions", "400"} + scripted());
  const Json answer = query({"sound"});
  Position cursed;  // The end of the best line, which the third round must expand.
  for (const std::string move : answer["line"])
    cursed = cursed.after(parse_move(cursed, move, false));
  const std::string fen = to_fen(cursed, false);
  const Words engine = scripted("fault=crash fen=" + fen.substr(0, fen.find(' ')));
  EXPECT_TRUE(refused(try_to_grow(Words{"tree", "--positions", "2k"} + engine), 3, fen));
  EXPECT_EQ(dump("tree"), dump("sound"));
}

TEST_F(ScriptedEngine, NeitherAStopNorAKillRepeatsASearchOrLeavesAnEngine) {
  const Json digest = sound_digest({"--positions", "400"});
  for (const int signal : {SIGTERM, SIGKILL}) {
    const std::string tree = std::to_string(signal);
    here.write("log", "");
    here.write("slow", "");
    // Through a shell, so that the engine is a grandchild; it hangs, deaf to the end of its input.
    const std::string engine =
        "sh -c '" SCRIPTED_ENGINE " log=log while=slow after=20 fault=hang; :'";
    Process job = start(banyan({"grow", tree, "--positions", "400", "--engines", "1", "--depth",
                                "8", "--engine-timeout", "1h", "--engine", engine}));
    constexpr std::size_t kEntryBytes = 24 + 1 + 2 * 20 + 8;
    wait_until("nine searches are journalled", [&] {
      std::error_code absent;
      return std::filesystem::file_size(here / tree / "journal", absent) == 9 * kEntryBytes;
    });
    const std::vector<pid_t> processes = job.descendants();
    EXPECT_GE(processes.size(), 2U);
    job.signal(signal);
    wait_until("all have ended", [&] { return std::ranges::none_of(processes, is_running); });
    EXPECT_EQ(job.finish().exit_code, signal == SIGTERM ? 0 : 128 + SIGKILL);

    std::ofstream{here / tree / "journal", std::ios::app} << "an entry that a power cut has torn";
    std::filesystem::remove(here / "slow");
    const Json report = grow({tree, "--positions", "400"}, signal == SIGTERM ? 2 : 1);
    EXPECT_EQ(report["digest"], digest);
    EXPECT_EQ(report["searches_recalled"], 9);
    EXPECT_EQ(searches().size(), 2 * 21U);
    EXPECT_FALSE(std::filesystem::exists(here / tree / "journal"));
  }
}

TEST_F(ScriptedEngine, AStopIsHonouredWhileTheRootsAreSearched) {
  here.write("slow", "");
  const Words job = Words{"tree",        "--root", "startpos",  "--root", kAfterE4 + " b KQkq -",
                          "--positions", "1",      "--engines", "2",      "--engine-timeout",
                          "1h"} +
                    scripted("while=slow fault=babble fen=" + kAfterE4);
  Process running = start(banyan({"grow", "--json"}) + job);
  wait_until("one root is done", [&] { return std::filesystem::exists(here / "tree/journal"); });
  EXPECT_EQ(run(banyan({"stop", "tree"})).exit_code, 0);
  EXPECT_EQ(Json::parse(running.finish().out)["stopped_by"], "signal");
  std::filesystem::remove(here / "slow");
  const Json report = grow(job);
  EXPECT_EQ(report["expanded_positions"], 2);
  EXPECT_EQ(report["searches"], 1);
}

TEST_F(ScriptedEngine, AStopIsHonouredWhileAnEngineStarts) {
  // A run starts one engine to learn its name, and then those that work. `sound` counts down.
  here.write("engine",
             "n=$(cat sound); [ $n = 0 ] && touch hung && sleep 3600\n"
             "echo $((n - 1)) > next.$$; mv next.$$ sound; exec \"" SCRIPTED_ENGINE "\"");
  const Words job{"tree", "--engine", "sh engine", "--engine-timeout", "1h", "--engines", "1"};
  const auto stop_after = [&](int sound_starts, int ranks, bool by_signal) {
    here.write("sound", std::to_string(sound_starts));
    std::filesystem::remove(here / "hung");
    Process running = start(on_ranks(ranks, banyan({"grow", "--json"}) + job));
    wait_until("an engine hangs", [&] { return std::filesystem::exists(here / "hung"); });
    if (by_signal) {
      running.signal(SIGINT);
    } else {
      EXPECT_EQ(json(banyan({"stop", "tree"}))["was_running"], true);
    }
    const Outcome outcome = running.finish();
    ASSERT_EQ(outcome.exit_code, 0) << outcome;
    EXPECT_EQ(Json::parse(outcome.out)["stopped_by"], "signal");
  };
  stop_after(0, 1, true);
  stop_after(1, 1, false);
  here.write("sound", "2");
  grow(job + Words{"--positions", "1"});
  stop_after(0, 2, false);
  EXPECT_EQ(json(banyan({"status", "tree"}))["stopped_by"], "stop");
  stop_after(1, 2, false);
  EXPECT_EQ(dump("tree").size(), 1U);
}

TEST_F(ScriptedEngine, WorkGoesToTheFreeEngineWhoeverOwnsThePosition) {
  // The first engine to search the position after 1.e4 hangs; the other must do all that is left.
  const Words job = Words{"tree", "--positions", "400", "--engine-timeout", "1h"} +
                    scripted("log=log fault=hang fen=" + kAfterE4);
  Process running = start(on_ranks(2, banyan({"grow"}) + job));
  wait_until("all other positions are searched", [&] { return searches().size() == 2 * 20; });
  EXPECT_EQ(run(banyan({"stop", "tree"})).exit_code, 0);
  EXPECT_EQ(running.finish().exit_code, 0);
}

TEST_F(ScriptedEngine, ADryRunTriesTheTreesOwnEngine) {
  grow(Words{"tree", "--positions", "1"} + scripted("log=log"));
  grow({"tree", "--positions", "400", "--dry-run"});
  EXPECT_EQ(searches().size(), 2 + 2 * 21U);
}

TEST_F(ScriptedEngine, WhatCannotWorkIsRefusedBeforeATreeIsMade) {
  const std::vector<std::tuple<Words, int, std::string>> cases{
      {{"--engine", "no-such-engine"}, 2, "'no-such-engine': no such program"},
      {{"--engine", " "}, 2, "empty"},
      {{"--engine", "true"}, 3, "engine 'true': gave no 'uciok': it exited with code 0"},
      {{"--engine", "cat", "--engine-timeout", "0.1s"}, 3, "engine 'cat': gave no 'uciok' in"},
      {{"--engine", "yes", "--engine-timeout", "0.1s"}, 3, "engine 'yes': gave no 'uciok' in"},
      {scripted("", 0), 2, "--depth is 0"},
      {scripted() + Words{"--nodes", "5k"}, 2, "one limit"},
      {scripted() + Words{"--chess960"}, 2, "does not play Chess960"},
      {scripted() + Words{"--engine-option", "Hush=1"}, 2, "has no option 'Hush'"},
      {scripted() + Words{"--engine-option", "hash=100"}, 2, "from 1 to 99"},
      {scripted() + Words{"--engine-option", "Style=Risky"}, 2, "one of: Solid, Very Risky."},
      {scripted() + Words{"--engine-option", "Hash"}, 2, "NAME=VALUE"},
      {scripted() + Words{"--engine-option", "MultiPV=3"}, 2, "--full-moves"},
      {{"--nodes", "5k"}, 2, "are for an engine"},
      {{"--cursed-wins"}, 2, "needs tables"},
      {{"--syzygy", "nowhere"}, 2, "no such directory"},
      {{"--syzygy", "."}, 2, "holds no Syzygy table"},
      {{"--preset", "wide"}, 2, "book, white, black, solver"}};
  for (const auto& [options, code, text] : cases) {
    EXPECT_TRUE(refused(try_to_grow(Words{"tree", "--positions", "1"} + options), code, text));
    EXPECT_FALSE(std::filesystem::exists(here / "tree")) << text;
  }
}

}  // namespace
}  // namespace banyan::test
