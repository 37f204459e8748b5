#include "support/program.hpp"

#include <sstream>

#include "banyan/store/hdf5.hpp"

namespace banyan::test {

Words banyan(const Words& arguments) { return Words{BANYAN_PROGRAM} + arguments; }

Words launcher(int ranks) {
  // Variables and not flags, since other launchers ignore them.
  return {"env",
          "OMPI_ALLOW_RUN_AS_ROOT=1",
          "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
          "OMPI_MCA_rmaps_base_oversubscribe=1",
          "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
          "OMPI_MCA_hwloc_base_binding_policy=none",
          "OMPI_MCA_mpi_yield_when_idle=1",
          "OMPI_MCA_odls_base_sigkill_timeout=0",
          "OMPI_MCA_pml=ob1",
          BANYAN_MPIEXEC,
          BANYAN_MPIEXEC_NUMPROC_FLAG,
          std::to_string(ranks)};
}

bool launcher_is_open_mpi() {
  return occurrences(Process{launcher(1) + Words{"env"}, "."}.finish().out, "OMPI_COMM_WORLD") > 0;
}

Words on_ranks(int ranks, const Words& command) {
  return ranks == 1 ? command : launcher(ranks) + command;
}

Words in_shell(const std::string& script, const Words& command) {
  return Words{"sh", "-c", script, "sh"} + command;
}

testing::AssertionResult refused(const Outcome& outcome, int exit_code, std::string_view text) {
  const std::string said = '\n' + outcome.err;
  if (outcome.exit_code == exit_code && occurrences(said, "\nbanyan: ") == 1 &&
      occurrences(said, text) > 0 && occurrences(said, "\n  ") > 0) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "expected exit code " << exit_code << " and one message of '" << text
         << "' with a remedy, but got " << outcome;
}

std::string ProgramTest::output(const Words& command) const {
  Outcome outcome = run(command);
  if (outcome.exit_code != 0) {
    throw std::runtime_error{testing::PrintToString(command) + testing::PrintToString(outcome)};
  }
  return std::move(outcome.out);
}

Json ProgramTest::json(const Words& command) const {
  return Json::parse(output(command + Words{"--json"}));
}

Json ProgramTest::grow(const Words& arguments, int ranks) const {
  return json(on_ranks(ranks, banyan({"grow"}) + arguments));
}

std::vector<Json> ProgramTest::dump(const std::string& tree) const {
  std::istringstream lines{output(banyan({"dump", tree}))};
  std::vector<Json> positions;
  for (std::string line; std::getline(lines, line);) positions.push_back(Json::parse(line));
  return positions;
}

std::vector<double> ProgramTest::snapshots(const Path& tree, const std::string& metric) const {
  const hdf5::Handle file{
      H5Fopen((here / tree / "snapshots.h5").c_str(), H5F_ACC_RDONLY, H5P_DEFAULT)};
  const hdf5::Handle dataset{H5Dopen2(file, ("/snapshots/" + metric).c_str(), H5P_DEFAULT)};
  std::vector<double> rows(H5Sget_simple_extent_npoints(hdf5::Handle{H5Dget_space(dataset)}));
  hdf5::checked(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, rows.data()));
  return rows;
}

std::map<Path, std::size_t> ProgramTest::fingerprint(const Path& directory) const {
  std::map<Path, std::size_t> hashes;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{here / directory}) {
    if (entry.path().filename() == "status") continue;  // News of the last run, not the tree.
    hashes[entry.path().lexically_relative(here / directory)] =
        entry.is_directory() ? 0 : std::hash<std::string>{}(read_file(entry));
  }
  return hashes;
}

}  // namespace banyan::test
