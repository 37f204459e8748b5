#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "banyan/cluster/router.hpp"

namespace banyan {

/// Batched messages between ranks: post many, then deliver them all in one exchange.
template <class Message>
class Mail {
  static_assert(std::is_trivially_copyable_v<Message>);
  using Box = Buffer<Message>;

 public:
  explicit Mail(const Comm& comm, Load load = Load::kHeavy)
      : comm_{comm}, router_{comm, load}, outboxes_(comm.size()) {}

  void post(Rank to, const Message& message) { outboxes_[to].push_back(message); }

  /// Collective. Replaces the inbox with what was posted to this rank. Returns false, on every
  /// rank, once no rank has posted anything and none says that it has `more` to do.
  bool deliver(bool more = false) {
    return deliver_with_max(more || !std::ranges::all_of(outboxes_, &Box::empty) ? 1 : 0) != 0;
  }

  /// The same, but returns the highest of the ranks' `signal`. It rides along with the mail,
  /// which saves a second collective.
  std::uint16_t deliver_with_max(std::uint16_t signal) {
    inbox_.clear();
    inbox_.swap(outboxes_[comm_.rank()]);
    return comm_.size() == 1 ? signal : exchange(signal);
  }

  /// In no promised order.
  [[nodiscard]] std::span<Message> inbox() { return inbox_; }

 private:
  std::uint16_t exchange(std::uint16_t signal) {
    parcels_.clear();
    for (int peer = 0; peer < comm_.size(); ++peer) {
      if (outboxes_[peer].empty()) continue;
      parcels_.push_back({static_cast<Rank>(peer), std::as_bytes(std::span{outboxes_[peer]})});
    }
    signal = router_.route(parcels_, signal);
    for (const Router::Parcel& parcel : parcels_) {
      const std::size_t end = inbox_.size();
      inbox_.resize(end + parcel.bytes.size() / sizeof(Message));
      std::memcpy(static_cast<void*>(&inbox_[end]), parcel.bytes.data(), parcel.bytes.size());
    }
    for (Box& box : outboxes_) box.clear();
    return signal;
  }

  const Comm& comm_;
  Router router_;
  std::vector<Router::Parcel> parcels_;
  std::vector<Box> outboxes_;
  Box inbox_;
};

}  // namespace banyan
