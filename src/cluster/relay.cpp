#include <mpi.h>

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <utility>

#include "banyan/cluster/comm.hpp"
#include "tags.hpp"

namespace banyan {
namespace {

/// Finds the end of a relay as Dijkstra and Scholten do. Every note gets a receipt, but a rank
/// withholds that for the note which woke it until it has all of its own. At the start each rank
/// counts as woken by its senior in a fixed tree, so the leader's last receipt means that all is
/// quiet.
class Relay {
 public:
  Relay(const Comm& comm, Traffic& traffic)
      : traffic_{traffic},
        first_junior_{std::min(comm.rank() * kJuniors + 1, comm.size())},
        end_junior_{std::min(first_junior_ + kJuniors, comm.size())},
        receipts_due_{end_junior_ - first_junior_},
        is_leader_{comm.is_leader()} {
    if (!is_leader_) waker_ = (comm.rank() - 1) / kJuniors;
  }

  void send_note(Rank to, Comm::Note note) {
    send(to, kNote, note);
    ++receipts_due_;
  }

  /// Nothing once all is quiet. The note lasts until the next call.
  std::optional<Comm::Note> await_note() {
    while (!is_leader_ || receipts_due_ > 0) {
      if (waker_ && receipts_due_ == 0) send(*std::exchange(waker_, std::nullopt), kReceipt);
      const auto [from, kind, note] = receive();
      if (kind == kEnd) break;
      if (kind == kReceipt) {
        --receipts_due_;
        continue;
      }
      if (waker_ || is_leader_) {
        send(from, kReceipt);
      } else {
        waker_ = from;
      }
      return note;
    }
    for (int junior = first_junior_; junior < end_junior_; ++junior) send(junior, kEnd);
    const Stopwatch waiting{traffic_.waited};
    MPI_Waitall(static_cast<int>(sends_.size()), sends_.data(), MPI_STATUSES_IGNORE);
    return std::nullopt;
  }

 private:
  static constexpr int kJuniors = 4;
  /// The last byte of a message. All kinds share a tag, so that one call waits for any.
  enum Kind : std::uint8_t { kNote, kReceipt, kEnd };
  struct Arrival {
    int from;
    Kind kind;
    Comm::Note note;
  };

  void send(int to, Kind kind, Comm::Note note = {}) {
    std::vector<std::byte>& bytes = sent_.emplace_back(note.size() + 1, std::byte{kind});
    std::ranges::copy(note, bytes.begin());
    traffic_.bytes_sent += bytes.size();
    MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, to, kRelayTag, MPI_COMM_WORLD,
              &sends_.emplace_back());
  }

  Arrival receive() {
    const Stopwatch waiting{traffic_.waited};
    MPI_Status status;
    MPI_Recv(arrived_.data(), static_cast<int>(arrived_.size()), MPI_BYTE, MPI_ANY_SOURCE,
             kRelayTag, MPI_COMM_WORLD, &status);
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    return {status.MPI_SOURCE, static_cast<Kind>(arrived_[size - 1]),
            std::span{arrived_}.first(size - 1)};
  }

  Traffic& traffic_;
  int first_junior_;
  int end_junior_;
  int receipts_due_;
  bool is_leader_;
  std::optional<int> waker_;
  std::vector<MPI_Request> sends_;
  std::deque<std::vector<std::byte>> sent_;
  std::array<std::byte, Comm::kNoteBytes + 1> arrived_;
};

}  // namespace

void Comm::relay(const std::function<void(Note, const SendNote&)>& react) const {
  Relay relay{*this, traffic_};
  const SendNote send = [&](Rank to, Note note) { relay.send_note(to, note); };
  react({}, send);
  while (const auto note = relay.await_note()) react(*note, send);
}

}  // namespace banyan
