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
    const bool busy = more || !std::ranges::all_of(outboxes_, &Box::empty);
    inbox_.clear();
    inbox_.swap(outboxes_[comm_.rank()]);
    return comm_.size() == 1 ? busy : exchange(busy);
  }

  /// In no promised order.
  [[nodiscard]] std::span<Message> inbox() { return inbox_; }

 private:
  bool exchange(bool busy) {
    // The lowest bit rides along with each count, which saves a second collective.
    std::vector<std::uint64_t> notices;
    for (const Box& box : outboxes_) notices.push_back(box.size() * 2 + (busy ? 1 : 0));
    notices = comm_.all_to_all(notices);

    std::size_t end = inbox_.size();
    std::size_t total = end;
    for (const std::uint64_t notice : notices) {
      total += notice / 2;
      busy = busy || notice % 2 != 0;
    }
    inbox_.resize(total);

    std::vector<std::span<const std::byte>> to;
    std::vector<std::span<std::byte>> from;
    for (int peer = 0; peer < comm_.size(); ++peer) {
      to.push_back(std::as_bytes(std::span{outboxes_[peer]}));
      from.push_back(std::as_writable_bytes(inbox().subspan(end, notices[peer] / 2)));
      end += notices[peer] / 2;
    }
    comm_.transfer(to, from);
    for (Box& box : outboxes_) box.clear();
    return busy;
  }

  const Comm& comm_;
  std::vector<Box> outboxes_;
  Box inbox_;
};

}  // namespace banyan
