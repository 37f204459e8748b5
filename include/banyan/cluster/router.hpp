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

  /// What all ranks learn from an exchange: of each field, the highest that any has given.
  struct Tidings {
    std::uint16_t signal = 0;
    bool is_thick = false;
  };

  Router(const Comm& comm, Load load);

  /// Collective. Replaces `parcels` with those sent to this rank, which last until the next call.
  Tidings route(std::vector<Parcel>& parcels, Tidings tidings);

 private:
  struct Hop {
    int stride;
    std::vector<Comm::Letter> in;
  };

  void pack(const Hop& hop, std::vector<Parcel>& parcels, Tidings tidings);
  static void unpack(const Hop& hop, std::vector<Parcel>& parcels, Tidings& tidings);

  const Comm& comm_;
  int base_;
  std::vector<Hop> hops_;
  std::vector<Comm::Letter> out_;  ///< Shared by the hops, since what is sent need not last.
};

}  // namespace banyan
