#pragma once

#include <span>
#include <vector>

#include "banyan/cluster/comm.hpp"

namespace banyan {

/// Carries bytes from every rank to every other in a few dozen messages a rank, however many ranks
/// there are. The distance to a parcel's rank is written in a small base, and each hop covers one
/// digit of it (Bruck's algorithm), so parcels that go the same way share a message.
class Router {
 public:
  using Bytes = std::span<const std::byte>;
  struct Parcel {
    Rank to;
    Bytes bytes;
  };

  explicit Router(const Comm& comm);

  /// Collective. Replaces `parcels` with those sent to this rank, which last until the next call.
  /// Returns the highest of the ranks' `signal`.
  std::uint16_t route(std::vector<Parcel>& parcels, std::uint16_t signal);

 private:
  struct Hop {
    int stride;
    std::vector<Comm::Letter> out;
    std::vector<Comm::Letter> in;
  };

  void pack(Hop& hop, std::vector<Parcel>& parcels, std::uint16_t signal) const;
  static std::uint16_t unpack(const Hop& hop, std::vector<Parcel>& parcels);

  const Comm& comm_;
  int base_;
  std::vector<Hop> hops_;
};

}  // namespace banyan
