#include "banyan/cluster/comm.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "banyan/cluster/team.hpp"
#include "tags.hpp"

namespace banyan {
namespace {

void reduce(const Comm& comm, std::span<std::uint64_t> values, MPI_Op operation, Traffic& traffic) {
  if (comm.size() == 1) return;
  const Stopwatch waiting{traffic.waited};
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_UINT64_T,
                operation, MPI_COMM_WORLD);
}

template <class Byte, class Visit>
void for_each_piece(std::span<Byte> bytes, std::size_t limit, Visit visit) {
  for (std::size_t start = 0; start < bytes.size(); start += limit) {
    visit(bytes.data() + start, static_cast<int>(std::min(limit, bytes.size() - start)));
  }
}

}  // namespace

void Comm::sum_each(std::span<std::uint64_t> values) const {
  if (team_ != nullptr) return team_->reduce(rank_, values, [](auto a, auto b) { return a + b; });
  reduce(*this, values, MPI_SUM, traffic_);
}

void Comm::or_each(std::span<std::uint64_t> values) const {
  if (team_ != nullptr) return team_->reduce(rank_, values, [](auto a, auto b) { return a | b; });
  reduce(*this, values, MPI_BOR, traffic_);
}

std::uint64_t Comm::sum(std::uint64_t value) const {
  sum_each({&value, 1});
  return value;
}

std::uint64_t Comm::max(std::uint64_t value) const {
  if (team_ != nullptr)
    team_->reduce(rank_, {&value, 1}, [](auto a, auto b) { return std::max(a, b); });
  if (team_ != nullptr || size_ == 1) return value;
  // Some MPI releases compare unsigned integers as signed, so give them signed ones.
  constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
  const Stopwatch waiting{traffic_.waited};
  value ^= kSign;
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
  return value ^ kSign;
}

void Comm::broadcast_bytes(std::span<std::byte> bytes, Rank from) const {
  if (size_ == 1) return;
  if (team_ != nullptr) return team_->broadcast(rank_, bytes, from);
  for_each_piece(bytes, limits_.message_bytes, [&](std::byte* piece, int size) {
    MPI_Bcast(piece, size, MPI_BYTE, from, MPI_COMM_WORLD);
  });
}

void Comm::together(const std::function<void()>& work) const {
  Fault fault{};
  std::string message;
  try {
    work();
  } catch (...) {
    const Error error = current_error();
    fault = error.fault();
    message = error.what();
  }
  const std::uint64_t first_failed = min(message.empty() ? size_ : rank_);
  if (first_failed == static_cast<std::uint64_t>(size_)) return;
  broadcast(fault, static_cast<Rank>(first_failed));
  broadcast(message, static_cast<Rank>(first_failed));
  throw SharedError{Error{fault, message}};
}

void Comm::on_leader(const std::function<void()>& work) const {
  together([&] {
    if (is_leader()) work();
  });
}

void Comm::swap_letters(std::span<Letter> out, std::span<Letter> in) const {
  // The head of a letter is small enough to be sent at once, and most letters have no more.
  constexpr int kHeadBytes = 4000;
  const auto tail_of = [](Letter& letter) {
    return std::span{letter.bytes}.subspan(std::min<std::size_t>(letter.bytes.size(), kHeadBytes));
  };
  const Stopwatch waiting{traffic_.waited};
  if (team_ != nullptr) return team_->swap_letters(rank_, out, in);
  std::vector<MPI_Request> heads;
  std::vector<MPI_Request> others;
  for (Letter& letter : in) {
    letter.bytes.resize(kHeadBytes);
    MPI_Irecv(letter.bytes.data(), kHeadBytes, MPI_BYTE, letter.peer, kHeadTag, MPI_COMM_WORLD,
              &heads.emplace_back());
  }
  for (Letter& letter : out) {
    const std::uint64_t size = letter.bytes.size();
    std::memcpy(letter.bytes.data(), &size, Letter::kReserved);
    traffic_.bytes_sent += size;
    MPI_Isend(letter.bytes.data(), static_cast<int>(size - tail_of(letter).size()), MPI_BYTE,
              letter.peer, kHeadTag, MPI_COMM_WORLD, &others.emplace_back());
    for_each_piece(tail_of(letter), limits_.message_bytes, [&](std::byte* piece, int bytes) {
      MPI_Isend(piece, bytes, MPI_BYTE, letter.peer, kTailTag, MPI_COMM_WORLD,
                &others.emplace_back());
    });
  }
  MPI_Waitall(static_cast<int>(heads.size()), heads.data(), MPI_STATUSES_IGNORE);
  for (Letter& letter : in) {
    std::uint64_t size = 0;
    std::memcpy(&size, letter.bytes.data(), Letter::kReserved);
    letter.bytes.resize(size);
    for_each_piece(tail_of(letter), limits_.message_bytes, [&](std::byte* piece, int bytes) {
      MPI_Irecv(piece, bytes, MPI_BYTE, letter.peer, kTailTag, MPI_COMM_WORLD,
                &others.emplace_back());
    });
  }
  MPI_Waitall(static_cast<int>(others.size()), others.data(), MPI_STATUSES_IGNORE);
}

std::uint64_t nth_smallest(const Comm& comm, std::vector<std::uint64_t> keys, std::uint64_t n) {
  std::uint64_t found = 0;
  for (int shift = 56; shift >= 0; shift -= 8) {
    const auto digit_of = [shift](std::uint64_t key) { return (key >> shift) & 0xff; };
    std::array<std::uint64_t, 256> counts{};
    for (const std::uint64_t key : keys) ++counts[digit_of(key)];
    comm.sum_each(counts);
    std::uint64_t digit = 0;
    for (; digit < 255 && counts[digit] < n; ++digit) n -= counts[digit];
    found |= digit << shift;
    std::erase_if(keys, [&](std::uint64_t key) { return digit_of(key) != digit; });
  }
  return found;
}

}  // namespace banyan
