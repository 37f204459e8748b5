#pragma once

#include <cstddef>
#include <iterator>
#include <span>

namespace banyan {

inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  // GCC sees no effect in a function or loop that only prefetches, and would drop it.
  asm volatile("");
}

template <class T>
void prefetch_all(std::span<T> items) {
  constexpr std::size_t kCacheLine = 64;
  const auto bytes = std::as_bytes(items);
  for (std::size_t i = 0; i < bytes.size(); i += kCacheLine) prefetch(&bytes[i]);
  if (!bytes.empty()) prefetch(&bytes.back());
}

/// Visits each item, having shown it to `far` and then to `near` some steps earlier, so that many
/// cache misses overlap. `near` may read what `far` has prefetched.
template <class Items, class Far, class Near, class Visit>
void for_each_ahead(const Items& items, Far far, Near near, Visit visit) {
  constexpr std::size_t kLead = 12;
  const std::size_t size = std::size(items);
  for (std::size_t i = 0; i < size + 2 * kLead; ++i) {
    // The unsigned differences wrap, so each stage starts when its turn comes.
    if (i < size) far(items[i]);
    if (i - kLead < size) near(items[i - kLead]);
    if (i - 2 * kLead < size) visit(items[i - 2 * kLead]);
  }
}

template <class Items, class Far, class Visit>
void for_each_ahead(const Items& items, Far far, Visit visit) {
  for_each_ahead(items, far, [](const auto&) {}, visit);
}

}  // namespace banyan
