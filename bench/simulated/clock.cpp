#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <unistd.h>

#include <chrono>
#include <ctime>
#include <utility>

// Gives the program the simulated time, so that its own snapshots hold the simulated timings.
// MPI_Wtime would let every other rank take a turn, and empty the caches, in the middle of a loop.
std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
  // All ranks take turns on the main thread. The simulator knows nothing of the others.
  static thread_local const bool is_main_thread = ::gettid() == ::getpid();
  if (!is_main_thread) return time_point{system_clock::now().time_since_epoch()};

  // The simulated clock moves only inside MPI, so add the CPU time since this turn first looked.
  static std::pair<double, aid_t> last_turn;
  static nanoseconds cpu_at_turn;
  timespec spent{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
  const nanoseconds cpu = seconds{spent.tv_sec} + nanoseconds{spent.tv_nsec};
  const std::pair turn{simgrid_get_clock(), sg_actor_self_get_pid()};
  if (std::exchange(last_turn, turn) != turn) cpu_at_turn = cpu;
  const std::chrono::duration<double> simulated{turn.first};
  return time_point{round<nanoseconds>(simulated) + cpu - cpu_at_turn};
}
