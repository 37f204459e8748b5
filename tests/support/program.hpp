#pragma once

#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>

#include "support/process.hpp"

namespace banyan::test {

using Json = nlohmann::json;

/// The built program with these arguments.
[[nodiscard]] Words banyan(const Words& arguments);
/// The MPI launcher's own words, set up to run as root and on too few cores.
[[nodiscard]] Words launcher(int ranks);
[[nodiscard]] bool launcher_is_open_mpi();
/// `command` under that launcher, or for one rank without it.
[[nodiscard]] Words on_ranks(int ranks, const Words& command);
/// A shell script that runs `command` as "$@".
[[nodiscard]] Words in_shell(const std::string& script, const Words& command);

/// Whether the program ended with that code and one message, which holds `text` and a remedy.
[[nodiscard]] testing::AssertionResult refused(const Outcome& outcome, int exit_code,
                                               std::string_view text);

/// Drives the real program as a user would, in an empty directory.
class ProgramTest : public testing::Test {
 protected:
  [[nodiscard]] Process start(const Words& command) const { return {command, here.path()}; }
  [[nodiscard]] Outcome run(const Words& command) const { return start(command).finish(); }
  /// The standard output of a command. Throws unless it succeeds.
  [[nodiscard]] std::string output(const Words& command) const;
  /// The same, with --json.
  [[nodiscard]] Json json(const Words& command) const;
  /// Runs `banyan grow`, and returns its report.
  Json grow(const Words& arguments, int ranks = 1) const;
  [[nodiscard]] std::vector<Json> dump(const std::string& tree) const;

  /// One dataset of the tree's snapshots.h5.
  [[nodiscard]] std::vector<double> snapshots(const Path& tree, const std::string& metric) const;
  /// A hash of each file below `directory`, to show that nothing has changed.
  [[nodiscard]] std::map<Path, std::size_t> fingerprint(const Path& directory) const;

  Scratch here;
};

}  // namespace banyan::test
