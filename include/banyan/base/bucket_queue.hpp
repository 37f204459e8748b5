#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace banyan {

/// Groups 32-bit numbers into few levels, in order: one number a level at first, then
/// 2^kPrecision levels an octave.
template <int kPrecision>
struct LogScale {
  static constexpr int kLevels = (33 - kPrecision) << kPrecision;

  static constexpr int level(std::uint32_t number) {
    const int shift = std::max(static_cast<int>(std::bit_width(number)) - kPrecision - 1, 0);
    return (shift << kPrecision) + static_cast<int>(number >> shift);
  }
  static constexpr std::uint32_t highest_in(int level) {
    const int shift = std::max((level >> kPrecision) - 1, 0);
    return static_cast<std::uint32_t>(((level + 1ULL - (shift << kPrecision)) << shift) - 1);
  }
};

/// A priority queue for small whole priorities: the lowest level first, then first come.
template <class T, int kLevels>
class BucketQueue {
 public:
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// kLevels if the queue is empty.
  [[nodiscard]] int first_level() const { return first_; }

  void push(int level, const T& item) {
    buckets_[level].items.push_back(item);
    occupied_[level / 64] |= std::uint64_t{1} << level % 64;
    first_ = std::min(first_, level);
    ++size_;
  }

  T pop() {
    Bucket& bucket = buckets_[first_];
    const T item = bucket.items[bucket.taken++];
    --size_;
    if (bucket.taken == bucket.items.size()) close_first();
    return item;
  }

 private:
  struct Bucket {
    std::vector<T> items;
    std::size_t taken = 0;
  };

  void close_first() {
    buckets_[first_].items.clear();
    buckets_[first_].taken = 0;
    int word = first_ / 64;
    occupied_[word] &= occupied_[word] - 1;
    while (size_ > 0 && occupied_[word] == 0) ++word;
    first_ = size_ > 0 ? word * 64 + std::countr_zero(occupied_[word]) : kLevels;
  }

  std::vector<Bucket> buckets_ = std::vector<Bucket>(kLevels);
  std::array<std::uint64_t, (kLevels + 63) / 64> occupied_{};
  int first_ = kLevels;
  std::size_t size_ = 0;
};

}  // namespace banyan
