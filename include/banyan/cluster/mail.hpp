#pragma once

#include <algorithm>
#include <boost/core/noinit_adaptor.hpp>
#include <span>
#include <type_traits>
#include <vector>

#include "banyan/cluster/comm.hpp"

namespace banyan {

/// Batched messages between ranks: post many, then deliver them all in one exchange.
template <class Message>
class Mail {
  static_assert(std::is_trivially_copyable_v<Message>);
  using Box = std::vector<Message, boost::noinit_adaptor<std::allocator<Message>>>;

 public:
  explicit Mail(const Comm& comm) : comm_{comm}, outboxes_(comm.size()) {}

  void post(Rank to, const Message& message) { outboxes_[to].push_back(message); }

  /// Collective. Replaces the inbox with what was posted to this rank. Returns false, on every
  /// rank, once no rank has posted anything and none says that it has `more` to do.
  bool deliver(bool more = false) {
    return deliver_with_max(more || !std::ranges::all_of(outboxes_, &Box::empty) ? 1 : 0) != 0;
  }

  /// The same, but returns the highest of the ranks' `signal`. It rides along with the counts,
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
    constexpr int kSignalBits = 16;
    std::vector<std::uint64_t> notices;
    notices.reserve(outboxes_.size());
    for (const Box& box : outboxes_) notices.push_back(box.size() << kSignalBits | signal);
    notices = comm_.all_to_all(notices);

    std::size_t end = inbox_.size();
    std::size_t total = end;
    for (std::uint64_t& notice : notices) {
      signal = std::max(signal, static_cast<std::uint16_t>(notice));
      notice >>= kSignalBits;
      total += notice;
    }
    inbox_.resize(total);

    std::vector<std::span<const std::byte>> to;
    std::vector<std::span<std::byte>> from;
    for (int peer = 0; peer < comm_.size(); ++peer) {
      to.push_back(std::as_bytes(std::span{outboxes_[peer]}));
      from.push_back(std::as_writable_bytes(inbox().subspan(end, notices[peer])));
      end += notices[peer];
    }
    comm_.transfer(to, from);
    for (Box& box : outboxes_) box.clear();
    return signal;
  }

  const Comm& comm_;
  std::vector<Box> outboxes_;
  Box inbox_;
};

}  // namespace banyan
