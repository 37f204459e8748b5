#pragma once

#include <boost/core/noinit_adaptor.hpp>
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

/// A vector that does not clear what is about to be overwritten.
template <class T>
using Buffer = std::vector<T, boost::noinit_adaptor<std::allocator<T>>>;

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

  struct Letter {
    static constexpr std::size_t kReserved = 8;  ///< At the front, for its size.
    Rank peer;
    Buffer<std::byte> bytes;
  };
  /// Sends each of `out` to its peer, and fills each of `in` from its peer, at whatever size.
  /// It leaves `out` with any contents.
  void swap_letters(std::span<Letter> out, std::span<Letter> in) const;

  static constexpr std::size_t kNoteBytes = 1024;
  using Note = std::span<const std::byte>;  ///< Of 1 to kNoteBytes bytes.
  using SendNote = std::function<void(Rank, Note)>;
  /// Only processes can. Threads meet cheaply enough.
  [[nodiscard]] bool can_relay() const { return size_ > 1 && team_ == nullptr; }
  /// Calls `react` with an empty note, and then with each that comes, until none is under way
  /// anywhere. No rank waits for another meanwhile. All ranks must meet between two relays.
  void relay(const std::function<void(Note, const SendNote&)>& react) const;

  /// Tests lower the first two, to meet on a few ranks what only large jobs would.
  struct Limits {
    std::size_t message_bytes = std::size_t{1} << 30;  ///< MPI counts are `int`.
    int fan_out = 23;                ///< The ranks to which one hop of an exchange sends.
    std::size_t thin_messages = 16;  ///< A wave is thin if no rank posts more in a step.
  };
  [[nodiscard]] const Limits& limits() const { return limits_; }
  void set_limits(const Limits& limits) { limits_ = limits; }

 private:
  friend class Session;
  friend class Team;

  Team* team_ = nullptr;  ///< If the ranks are threads.
  mutable Traffic traffic_;
  Rank rank_ = 0;
  int size_ = 1;
  int ranks_on_node_ = 1;
  Limits limits_;
};

/// The `n`th smallest, counting from 1, of the keys on all ranks. Collective.
[[nodiscard]] std::uint64_t nth_smallest(const Comm& comm, std::vector<std::uint64_t> keys,
                                         std::uint64_t n);

}  // namespace banyan
