#pragma once

#include <span>
#include <vector>

#include "banyan/cluster/comm.hpp"

namespace banyan {

/// How much a typical exchange carries. Light mail takes more hops, to send fewer messages.
enum class Load : bool { kHeavy, kLight };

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

  Router(const Comm& comm, Load load);

  /// Collective. Replaces `parcels` with those sent to this rank, which last until the next call.
  /// Returns the highest of the ranks' `signal`.
  std::uint16_t route(std::vector<Parcel>& parcels, std::uint16_t signal);

 private:
  struct Hop {
    int stride;
    std::vector<Comm::Letter> in;
  };

  void pack(const Hop& hop, std::vector<Parcel>& parcels, std::uint16_t signal);
  static std::uint16_t unpack(const Hop& hop, std::vector<Parcel>& parcels);

  const Comm& comm_;
  int base_;
  std::vector<Hop> hops_;
  std::vector<Comm::Letter> out_;  ///< Shared by the hops, since what is sent need not last.
};

}  // namespace banyan
