#include <mpi.h>
#include <unistd.h>

#include <chrono>

// Gives the program the simulated time, so that its own snapshots hold the simulated timings.
std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
  // All ranks take turns on the main thread. The simulator knows nothing of the others.
  if (::gettid() != ::getpid()) return time_point{system_clock::now().time_since_epoch()};
  return time_point{duration_cast<duration>(std::chrono::duration<double>{MPI_Wtime()})};
}
