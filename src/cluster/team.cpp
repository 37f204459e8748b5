#include "banyan/cluster/team.hpp"

#include <algorithm>
#include <exception>
#include <thread>

#include "banyan/base/cores.hpp"

namespace banyan {

void Team::run(const Comm& ranks, std::optional<int> threads,
               const std::function<void(const Comm&)>& work) {
  const int size = threads.value_or(usable_cores());
  if (ranks.size() > 1 || size == 1) return work(ranks);

  Team team{size};
  std::exception_ptr failure;
  const auto give_up = [&](int places) {
    if (!team.has_failed_.exchange(true)) failure = std::current_exception();
    while (places-- > 0) team.barrier_.arrive_and_drop();
  };
  const auto be_rank = [&](int rank) {
    Comm comm;
    comm.rank_ = static_cast<Rank>(rank);
    comm.size_ = comm.ranks_on_node_ = size;
    comm.team_ = &team;
    try {
      work(comm);
    } catch (...) {
      give_up(1);
    }
  };
  std::vector<std::jthread> others;
  try {
    for (int rank = 1; rank < size; ++rank) others.emplace_back(be_rank, rank);
  } catch (...) {
    give_up(size - 1 - static_cast<int>(others.size()));
  }
  be_rank(0);
  others.clear();
  if (failure) std::rethrow_exception(failure);
}

template <class T, class Read>
void Team::meet(Rank rank, T* mine, Read read) {
  shown_[rank] = mine;
  barrier_.arrive_and_wait();
  if (has_failed_) throw Error{Fault::kMachine, "another thread has failed"};
  for (std::size_t peer = 0; peer < shown_.size(); ++peer) {
    read(peer, static_cast<const T*>(shown_[peer]));
  }
  barrier_.arrive_and_wait();
}

void Team::reduce(Rank rank, std::span<std::uint64_t> values, Combine combine) {
  const std::vector<std::uint64_t> own(values.begin(), values.end());
  meet(rank, own.data(), [&](std::size_t peer, const std::uint64_t* theirs) {
    if (peer != rank) std::transform(values.begin(), values.end(), theirs, values.begin(), combine);
  });
}

void Team::broadcast(Rank rank, std::span<std::byte> bytes, Rank from) {
  meet(rank, bytes.data(), [&](std::size_t peer, const std::byte* theirs) {
    if (peer == from && peer != rank) std::copy_n(theirs, bytes.size(), bytes.begin());
  });
}

void Team::swap_letters(Rank rank, std::span<Comm::Letter> out, std::span<Comm::Letter> in) {
  meet(rank, &out, [&](std::size_t peer, const std::span<Comm::Letter>* theirs) {
    const auto letter = std::ranges::find(in, peer, &Comm::Letter::peer);
    if (letter == in.end()) return;
    letter->bytes.swap(std::ranges::find(*theirs, rank, &Comm::Letter::peer)->bytes);
  });
}

}  // namespace banyan
