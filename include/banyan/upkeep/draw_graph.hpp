#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "banyan/cluster/mail.hpp"
#include "banyan/store/tree_view.hpp"

namespace banyan {

/// One rank's drawn positions, and the moves that join them to others.
struct DrawGraph {
  static constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

  struct Draw {
    std::uint64_t material;
    std::uint32_t distance = kNone;  ///< From the nearest root; none for an orphan.
    bool proven = true;
  };
  /// Only one of its ends holds a move.
  struct Edge {
    std::uint32_t here;
    std::uint32_t there;
    Rank rank;  ///< Of `there`.
  };

  std::vector<Draw> draws;
  std::vector<Edge> edges;
};

/// Collective. Meanwhile it holds the blocks and links, but no open leaf.
[[nodiscard]] DrawGraph find_draws(const Comm& comm, const TreeView& share);

/// Collective. Calls `post(item, mail)` for each item, and `receive` with what arrives, a batch at
/// a time so that the mail stays small.
template <class Message, class Items, class Post, class Receive>
void exchange_in_batches(const Comm& comm, const Items& items, Post post, Receive receive) {
  constexpr std::size_t kBatch = 1 << 14;
  Mail<Message> mail{comm};
  for (std::size_t next = 0;; receive(mail.inbox())) {
    const std::size_t end = std::min(items.size(), next + kBatch);
    while (next < end) post(items[next++], mail);
    if (!mail.deliver(next < items.size())) return;
  }
}

}  // namespace banyan
