#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "banyan/base/error.hpp"
#include "banyan/base/units.hpp"

namespace banyan {

using Rank = std::uint16_t;

/// An error that every rank throws at the same point, so that all can end in good order.
class SharedError : public Error {
 public:
  explicit SharedError(const Error& error) : Error{error} {}
};

/// What a rank has spent on the others so far.
struct Traffic {
  std::uint64_t bytes_sent = 0;
  Seconds waited{};  ///< Inside MPI: the network, and slower ranks.
};

class Team;

/// The ranks of a job. Every method that involves other ranks is collective.
class Comm {
 public:
  static constexpr int kMaxRanks = 65'535;

  /// One rank, which makes no MPI call.
  Comm() = default;

  [[nodiscard]] Rank rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_leader() const { return rank_ == 0; }
  [[nodiscard]] int ranks_on_node() const { return ranks_on_node_; }

  [[nodiscard]] const Traffic& traffic() const { return traffic_; }

  void sum_each(std::span<std::uint64_t> values) const;
  void or_each(std::span<std::uint64_t> values) const;
  [[nodiscard]] std::uint64_t sum(std::uint64_t value) const;
  [[nodiscard]] std::uint64_t max(std::uint64_t value) const;
  [[nodiscard]] std::uint64_t min(std::uint64_t value) const { return ~max(~value); }
  [[nodiscard]] bool any(bool flag) const { return max(flag ? 1 : 0) != 0; }

  /// Gives every rank the bytes of rank `from`.
  void broadcast_bytes(std::span<std::byte> bytes, Rank from = 0) const;
  template <class T>
    requires std::is_trivially_copyable_v<T>
  void broadcast(T& value, Rank from = 0) const {
    broadcast_bytes(std::as_writable_bytes(std::span{&value, 1}), from);
  }
  /// The same for a string, or a vector of plain values.
  template <class Sequence>
    requires(!std::is_trivially_copyable_v<Sequence>)
  void broadcast(Sequence& sequence, Rank from = 0) const {
    std::size_t size = sequence.size();
    broadcast(size, from);
    sequence.resize(size);
    broadcast_bytes(std::as_writable_bytes(std::span{sequence}), from);
  }

  /// Runs `work`, which must not be collective. If it fails on any rank, all throw a SharedError.
  void together(const std::function<void()>& work) const;
  /// The same, with only the leader working.
  void on_leader(const std::function<void()>& work) const;

  /// Sends `numbers[r]` to rank r, and returns the number that each rank sent to this one.
  [[nodiscard]] std::vector<std::uint64_t> all_to_all(std::span<const std::uint64_t> numbers) const;
  /// Sends `to[r]` to rank r and fills `from[r]`. Both sides must know the sizes.
  void transfer(std::span<const std::span<const std::byte>> to,
                std::span<const std::span<std::byte>> from) const;

  /// MPI counts are `int`, so larger transfers are split. Tests lower the bound.
  void limit_message_size(std::size_t bytes) { max_message_bytes_ = bytes; }

 private:
  friend class Session;
  friend class Team;

  Team* team_ = nullptr;  ///< If the ranks are threads.
  mutable Traffic traffic_;
  Rank rank_ = 0;
  int size_ = 1;
  int ranks_on_node_ = 1;
  std::size_t max_message_bytes_ = std::size_t{1} << 30;
};

/// The `n`th smallest, counting from 1, of the keys on all ranks. Collective.
[[nodiscard]] std::uint64_t nth_smallest(const Comm& comm, std::vector<std::uint64_t> keys,
                                         std::uint64_t n);

}  // namespace banyan
