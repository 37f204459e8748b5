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

  void post(Rank to, const Message& message) {
    Box& box = outboxes_[to];
    if (box.empty()) [[unlikely]] {
      addressees_.push_back(to);
    }
    box.push_back(message);
  }

  /// Collective. Replaces the inbox with what was posted to this rank. Returns false, on every
  /// rank, once no rank has posted anything and none says that it has `more` to do.
  bool deliver(bool more = false) {
    return deliver_with_max(more || !addressees_.empty() ? 1 : 0) != 0;
  }

  /// The same, but returns the highest of the ranks' `signal`. It rides along with the mail,
  /// which saves a second collective.
  std::uint16_t deliver_with_max(std::uint16_t signal) {
    std::size_t posted = 0;
    for (const Rank to : addressees_) posted += outboxes_[to].size();
    const Router::Tidings all = exchange({signal, posted > comm_.limits().thin_messages});
    is_thin_ = !all.is_thick && comm_.can_relay();
    return all.signal;
  }

  /// Collective, straight after a delivery. Calls `receive` to read the inbox. If no rank had much
  /// to send, the wave then runs on with no meeting, until it ends or grows thick: `step(count)`
  /// does at most so many pieces of work and says if it has left any, what it posts goes out at
  /// once, and `receive` reads each arrival. Mail from one rank to another keeps its order.
  template <class Receive, class Step>
  void receive_and_relay(Receive receive, Step step) {
    receive();
    if (!is_thin_) return;
    std::size_t sent = 0;
    bool is_keeping_up = true;
    comm_.relay([&](Comm::Note note, const Comm::SendNote& send) {
      if (!note.empty()) {
        inbox_.clear();
        take_in(note);
        receive();
      }
      while (is_keeping_up && sent < kRelayedPerThin * comm_.limits().thin_messages) {
        is_keeping_up = !step(2 * inbox_.size() + 2);
        take_own();
        sent += send_notes(send);
        if (inbox_.empty()) break;
        receive();
      }
    });
  }

  /// In no promised order.
  [[nodiscard]] std::span<Message> inbox() { return inbox_; }

 private:
  /// A rank that has relayed so many times what counts as thin waits for the next exchange.
  static constexpr std::size_t kRelayedPerThin = 8;

  void take_own() {
    inbox_.clear();
    inbox_.swap(outboxes_[comm_.rank()]);
    std::erase(addressees_, comm_.rank());
  }

  void take_in(std::span<const std::byte> bytes) {
    const std::size_t end = inbox_.size();
    inbox_.resize(end + bytes.size() / sizeof(Message));
    std::memcpy(static_cast<void*>(&inbox_[end]), bytes.data(), bytes.size());
  }

  void empty_outboxes() {
    for (const Rank to : addressees_) outboxes_[to].clear();
    addressees_.clear();
  }

  Router::Tidings exchange(Router::Tidings tidings) {
    take_own();
    parcels_.clear();
    for (const Rank to : addressees_) {
      parcels_.push_back({to, std::as_bytes(std::span{outboxes_[to]})});
    }
    tidings = router_.route(parcels_, tidings);
    for (const Router::Parcel& parcel : parcels_) take_in(parcel.bytes);
    empty_outboxes();
    return tidings;
  }

  /// Returns how many messages they held.
  std::size_t send_notes(const Comm::SendNote& send) {
    constexpr std::size_t kInNote = Comm::kNoteBytes / sizeof(Message);
    std::size_t count = 0;
    for (const Rank to : addressees_) {
      const std::span<const Message> box = outboxes_[to];
      for (std::size_t first = 0; first < box.size(); first += kInNote) {
        send(to, std::as_bytes(box.subspan(first, std::min(kInNote, box.size() - first))));
      }
      count += box.size();
    }
    empty_outboxes();
    return count;
  }

  const Comm& comm_;
  Router router_;
  std::vector<Router::Parcel> parcels_;
  std::vector<Box> outboxes_;
  std::vector<Rank> addressees_;  ///< Those whose outbox is not empty.
  Box inbox_;
  bool is_thin_ = false;
};

}  // namespace banyan
