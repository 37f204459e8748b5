#include <csignal>

#include "cli/fens.hpp"
#include "support/program.hpp"

namespace banyan::test {
namespace {

/// Starts with a small tree, which no test may change.
class BadInput : public ProgramTest {
 protected:
  void SetUp() override {
    grow({"tree", "--positions", "5k"});
    before = fingerprint("tree");
  }
  void TearDown() override { EXPECT_EQ(fingerprint("tree"), before); }

  void expect_refusal(const Words& arguments, std::string_view text, int exit_code = 2) const {
    for (const int ranks : {1, 3}) {
      EXPECT_TRUE(refused(run(on_ranks(ranks, banyan(arguments))), exit_code, text)) << ranks;
    }
  }
  void copy_tree() const {
    std::filesystem::copy(here / "tree", here / "copy", std::filesystem::copy_options::recursive);
  }

  std::map<Path, std::size_t> before;
};

TEST_F(BadInput, AnIllegalFen) {
  expect_refusal({"grow", "tree", "--root", "4k3/8/8/8/8/8/8/8 w - -"}, "--root");
  here.write("roots.epd", std::string{kStart} + "\nk7/8/8/8/8/8/8/R3K3 w - -\n");
  expect_refusal({"grow", "new", "--roots", "roots.epd"}, "roots.epd: line 2");
  EXPECT_FALSE(std::filesystem::exists(here / "new"));
}

TEST_F(BadInput, ARootWithNoMoves) {
  expect_refusal({"grow", "tree", "--root", "R6k/8/6K1/8/8/8/8/8 b - -"}, "it is checkmate");
  expect_refusal({"grow", "tree", "--root", "7k/5Q2/6K1/8/8/8/8/8 b - -"}, "it is stalemate");
}

TEST_F(BadInput, AMisspeltJobKey) {
  here.write("job.toml", "time = \"1s\"\npostions = \"1M\"\n");
  expect_refusal({"grow", "tree", "--job", "job.toml"}, "job.toml: line 2: unknown key 'postions'");
}

TEST_F(BadInput, AJobFileThatOnlySomeRanksCanSee) {
  here.write("job.toml", "positions = \"1M\"\n");
  const Words job = banyan({"grow", "tree", "--job", "job.toml"});
  const Words elsewhere = in_shell("cd tree && exec \"$@\"", job);
  EXPECT_TRUE(refused(run(launcher(1) + job + Words{":", "-n", "2"} + elsewhere), 2,
                      "job.toml: cannot open"));
}

TEST_F(BadInput, AReaderThatFailsOnALaterRankSaysWhy) {
  EXPECT_TRUE(refused(run(Words{"env", "PMI_SIZE=2", "PMI_RANK=1"} + banyan({"query", "absent"})),
                      2, "no such directory"));
}

TEST_F(BadInput, ADirectoryThatIsNotATree) {
  here.write("thesis/draft.txt", "mine");
  const auto thesis = fingerprint("thesis");
  expect_refusal({"grow", "thesis"}, "thesis: not a Banyan tree");
  for (const char* command : {"query", "dump", "stop"}) {
    for (const char* path : {"thesis", "thesis/draft.txt", "absent"}) {
      EXPECT_TRUE(refused(run(banyan({command, path})), 2, "not a Banyan tree"));
    }
  }
  EXPECT_EQ(fingerprint("thesis"), thesis);
}

TEST_F(BadInput, ANewerFormat) {
  copy_tree();
  here.write("copy/checkpoint-000002/manifest", "banyan manifest 99 and what is yet to come\n");
  const auto newer = fingerprint("copy");
  expect_refusal({"grow", "copy"}, "format version 99");
  EXPECT_TRUE(refused(run(banyan({"query", "copy"})), 2, "format version 99"));
  EXPECT_EQ(fingerprint("copy"), newer);
}

TEST_F(BadInput, SettingsThatContradictTheTree) {
  expect_refusal({"grow", "tree", "--chess960"}, "a tree of standard chess");
  expect_refusal({"grow", "tree", "--ply-price", "777"}, "--ply-price is 777, but the tree's is");
}

TEST_F(BadInput, ASecondWriter) {
  Process first = start(banyan({"grow", "busy"}));
  first.wait_to_say("Checkpoint");
  first.signal(SIGSTOP);
  EXPECT_TRUE(refused(run(on_ranks(2, banyan({"grow", "busy"}))), 2,
                      "process " + std::to_string(first.id())));
  first.signal(SIGTERM);
  first.signal(SIGCONT);
  EXPECT_EQ(first.finish().exit_code, 0);
}

TEST_F(BadInput, ALauncherFromAnotherMpi) {
  const std::string other = launcher_is_open_mpi() ? "mpiexec.mpich" : "mpiexec.openmpi";
  if (run({other, "--version"}).exit_code != 0) GTEST_SKIP() << "needs " << other;
  Words foreign = launcher(2);
  foreign.end()[-3] = other;
  EXPECT_TRUE(refused(run(foreign + banyan({"grow", "tree"})), 2, "belongs to another MPI"));
}

TEST_F(BadInput, AFullDisk) {
  const Words privately{"unshare", "--map-root-user", "--mount"};
  std::filesystem::create_directory(here / "disk");
  const std::string mount = "mount -t tmpfs -o size=4m none disk";
  if (run(privately + in_shell(mount, {})).exit_code != 0) GTEST_SKIP() << "cannot mount a tmpfs";
  const std::string script =
      mount + R"( && cp -a tree disk && "$@"; code=$?; cp -a disk/tree after; exit $code)";
  for (const int ranks : {1, 3}) {
    const Words job = on_ranks(ranks, banyan({"grow", "disk/tree", "--positions", "20k"}));
    EXPECT_TRUE(refused(run(privately + in_shell(script, job)), 3, "No space left on device"));
    EXPECT_EQ(fingerprint("after"), before);
    std::filesystem::remove_all(here / "after");
  }
}

TEST_F(BadInput, AFileSizeLimit) {
  const Words job = banyan({"grow", "tree", "--positions", "20k"});
  EXPECT_TRUE(refused(run(in_shell("ulimit -f 500 && exec \"$@\"", job)), 3, "File too large"));
}

TEST_F(BadInput, OutputThatCannotBeWritten) {
  for (const char* command : {"query", "dump"}) {
    EXPECT_TRUE(refused(run(in_shell("\"$@\" > /dev/full", banyan({command, "tree"}))), 3,
                        "standard output"));
  }
}

TEST_F(BadInput, ADamagedCheckpointAndTheWayBack) {
  copy_tree();
  const Path part = "copy/checkpoint-000002/part-00000.bin";
  std::string bytes = read_file(here / part);
  bytes.back() ^= 1;
  here.write(part, bytes);
  expect_refusal({"grow", "copy"}, "part-00000.bin: damaged", 1);
  EXPECT_TRUE(refused(run(banyan({"dump", "copy"})), 1, "part-00000.bin: damaged"));

  std::filesystem::rename(here / part.parent_path(), here / "damaged");
  EXPECT_EQ(grow({"copy", "--positions", "5k"})["digest"],
            grow({"tree", "--positions", "5k"})["digest"]);
}

TEST_F(BadInput, MistakesOnTheCommandLine) {
  expect_refusal({"grow", "tree", "--postions", "4"}, "unknown option '--postions'");
  const std::pair<Words, std::string> cases[] = {
      {{}, "no command"},
      {{"gorw", "tree"}, "unknown command 'gorw'"},
      {{"grow"}, "grow needs a tree"},
      {{"grow", "tree", "--root", "8/8/8/4k3/8/8/4P3/4K3", "w", "-", "-"}, "unexpected 'w - -'"},
      {{"grow", "tree", "--root", std::string{kStart} + " moves e2e4"}, "follows the FEN"},
      {{"grow", "tree", "--positions", "lots"}, "--positions: 'lots' is not a count"},
      {{"grow", "tree", "--memory", "4000"}, "only 4000 bytes"},
      {{"grow", "tree", "--snapshot-every", "0"}, "--snapshot-every"},
      {{"grow", "new", "--ply-price", "0"}, "--ply-price: 0 is out of range"},
      {{"grow", "tree", "--roots", "absent.epd"}, "absent.epd: cannot open"},
      {{"grow", "tree", "--roots", "/dev/null"}, "holds no position"},
      {{"grow", "tree", "--roots", "/dev/zero"}, "not plain text"},
      {{"grow", "tree", "--roots", "tree"}, "cannot read"},
      {{"query", "tree", "--moves", "e4", "c5"}, "Give moves in quotes"},
      {{"query", "tree", "--moves", "1.e5"}, "illegal for White"},
      {{"query", "tree", kStart, "e4"}, "follows the FEN"},
      {{"perft", "startpos", "1000"}, "too many"}};
  for (const auto& [arguments, text] : cases) EXPECT_TRUE(refused(run(banyan(arguments)), 2, text));
}

TEST_F(BadInput, AMissingPartIsReportedEvenWhenTheTargetIsMet) {
  grow({"small", "--positions", "1"});
  std::filesystem::remove(here / "small/checkpoint-000001/part-00000.bin");
  EXPECT_TRUE(refused(run(banyan({"grow", "small", "--positions", "1"})), 1, "is missing"));
}

}  // namespace
}  // namespace banyan::test
