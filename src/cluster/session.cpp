#include "banyan/cluster/session.hpp"

#include <fmt/format.h>
#include <mpi.h>

#include <cstdlib>
#include <optional>

namespace banyan {
namespace {

struct Launcher {
  const char* size_variable;
  const char* rank_variable;
};

// An inner launcher comes before one that it may run under. SLURM_NTASKS is of no use here:
// a batch script's own shell has it too.
constexpr Launcher kLaunchers[] = {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                                   {"PMI_SIZE", "PMI_RANK"},
                                   {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"},
                                   {"", "PMIX_RANK"},
                                   {"", "PMI_RANK"},
                                   {"", "PALS_RANKID"},
                                   {"", "ALPS_APP_PE"}};

std::optional<long> variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::optional{std::strtol(value, nullptr, 10)} : std::nullopt;
}

const Launcher* find_launcher() {
  for (const Launcher& launcher : kLaunchers) {
    const bool tells_size = *launcher.size_variable != '\0';
    if (variable(tells_size ? launcher.size_variable : launcher.rank_variable)) return &launcher;
  }
  return nullptr;
}

std::string mpi_name() {
  char text[MPI_MAX_LIBRARY_VERSION_STRING];
  int length = 0;
  MPI_Get_library_version(text, &length);
  const std::string_view version = text;
  return std::string{version.substr(0, version.find_first_of(",\n"))};
}

int count_ranks_on_node() {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int size = 0;
  MPI_Comm_size(node, &size);
  MPI_Comm_free(&node);
  return size;
}

}  // namespace

bool is_first_process() {
  const Launcher* launcher = find_launcher();
  return launcher == nullptr || variable(launcher->rank_variable).value_or(0) == 0;
}

Session::Session() {
  const Launcher* launcher = find_launcher();
  if (launcher == nullptr) return;
  const auto launched = variable(launcher->size_variable);
  if (launched == 1) return;

  int provided = 0;
  int rank = 0;
  int size = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (size != launched.value_or(size)) {
    const std::string name = mpi_name();
    MPI_Finalize();
    throw bad_input(
        fmt::format("the launcher started {} processes, but they cannot see each other: it "
                    "belongs to another MPI than this program's ({})",
                    *launched, name),
        "Use the mpirun of that MPI, or give srun the right --mpi (pmix for Open MPI, pmi2 for "
        "MPICH).");
  }
  if (size == 1 || size > Comm::kMaxRanks) MPI_Finalize();
  if (size > Comm::kMaxRanks) {
    throw bad_input(fmt::format("{} ranks are too many", size),
                    fmt::format("Use at most {}.", Comm::kMaxRanks));
  }
  if (size == 1) return;
  comm_.rank_ = static_cast<Rank>(rank);
  comm_.size_ = size;
  comm_.ranks_on_node_ = count_ranks_on_node();
}

Session::~Session() {
  if (comm_.size() == 1) return;
  // A launcher kills the other ranks when one exits with an error, perhaps before they have spoken.
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

void Session::abort(int exit_code) const {
  if (comm_.size() > 1) MPI_Abort(MPI_COMM_WORLD, exit_code);
  std::_Exit(exit_code);
}

}  // namespace banyan
