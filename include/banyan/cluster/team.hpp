#pragma once

#include <atomic>
#include <barrier>
#include <functional>
#include <optional>
#include <vector>

#include "banyan/cluster/comm.hpp"

namespace banyan {

/// Ranks that are threads of one process, so that collective code uses every core of a desktop
/// without a launcher. They do what MPI would by reading each other's memory.
class Team {
 public:
  /// Runs `work` on `ranks` if a launcher started several, and otherwise on a team: of `threads`,
  /// or of one for each core. The calling thread leads. Throws the first failure of any thread.
  static void run(const Comm& ranks, std::optional<int> threads,
                  const std::function<void(const Comm&)>& work);

  using Combine = std::uint64_t (*)(std::uint64_t, std::uint64_t);
  void reduce(Rank rank, std::span<std::uint64_t> values, Combine combine);
  void broadcast(Rank rank, std::span<std::byte> bytes, Rank from);
  void swap_letters(Rank rank, std::span<Comm::Letter> out, std::span<Comm::Letter> in);

 private:
  explicit Team(int size) : shown_(size), barrier_{size} {}

  /// Shows `mine` to all, and calls `read` with each rank and what it shows.
  template <class T, class Read>
  void meet(Rank rank, T* mine, Read read);

  std::vector<const void*> shown_;
  std::barrier<> barrier_;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace banyan
