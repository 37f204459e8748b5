#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "banyan/tree/leaf.hpp"

namespace banyan {

/// Given rough `leaves`, replaces the best `count` open ones by what `search` says of that move,
/// and then any that leads: the best move's score is never a rough one.
inline void deepen_near_best(std::span<Leaf> leaves, std::size_t count,
                             const std::function<Leaf(std::size_t)>& search) {
  std::vector<std::size_t> order;
  Score best = kMate;  // The lowest, since a leaf's score is the opponent's.
  for (std::size_t move = 0; move < leaves.size(); ++move) {
    if (leaves[move].is_open()) {
      order.push_back(move);
    } else {
      best = std::min(best, leaves[move].score());
    }
  }
  std::ranges::stable_sort(order, {}, [&](std::size_t move) { return leaves[move].score(); });
  for (std::size_t done = 0; done < order.size(); ++done) {
    Leaf& leaf = leaves[order[done]];
    if (done >= count && leaf.score() > best) return;
    leaf = search(order[done]);
    best = std::min(best, leaf.score());
  }
}

}  // namespace banyan
