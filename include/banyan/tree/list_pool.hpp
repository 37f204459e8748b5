#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <new>
#include <vector>

#include "banyan/base/huge_vector.hpp"

namespace banyan {

/// Millions of short, growing lists in one array. A list's owner keeps its start and its length.
/// Capacities run 1, 2, 3, 4, 6, 8, 12, 16..., and outgrown places are used again.
template <class T>
class ListPool {
 public:
  using Start = std::uint32_t;

  [[nodiscard]] T* at(Start start) { return items_.data() + start; }
  [[nodiscard]] const T* at(Start start) const { return items_.data() + start; }
  [[nodiscard]] std::size_t size() const { return items_.size(); }

  /// Puts `item` after the `length` items of a list, and returns the list's new start.
  [[nodiscard]] Start append(Start start, unsigned length, const T& item) {
    if (length == capacity(size_class(length))) {
      const Start moved = allocate(length + 1);
      std::copy_n(at(start), length, at(moved));
      if (length > 0) free_[size_class(length)].push_back(start);
      start = moved;
    }
    at(start)[length] = item;
    return start;
  }

  /// A place for a list of `length` items.
  [[nodiscard]] Start allocate(unsigned length) {
    auto& reusable = free_[size_class(length)];
    if (reusable.empty()) {
      const std::size_t start = items_.size();
      if (start > std::numeric_limits<Start>::max()) throw std::bad_alloc{};
      items_.extend(capacity(size_class(length)));
      return static_cast<Start>(start);
    }
    const Start start = reusable.back();
    reusable.pop_back();
    return start;
  }

 private:
  static constexpr unsigned capacity(unsigned size_class) {
    return size_class < 4 ? size_class : (2 + size_class % 2) << (size_class / 2 - 1);
  }
  static constexpr unsigned size_class(unsigned length) {
    if (length <= 4) return length;
    const unsigned shift = std::bit_width(length - 1) - 2;
    return 2 * shift + ((length - 1) >> shift) + 1;
  }
  static_assert(capacity(size_class(5)) == 6 && capacity(size_class(8)) == 8 &&
                capacity(size_class(9)) == 12 && capacity(size_class(13)) == 16);

  HugeVector<T> items_;
  std::array<std::vector<Start>, 33> free_;
};

}  // namespace banyan
