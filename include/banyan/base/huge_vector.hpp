#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

namespace banyan {

/// Zeroed memory on huge pages, which grows without being copied.
class HugePages {
 public:
  HugePages() = default;
  HugePages(const HugePages&) = delete;
  HugePages& operator=(const HugePages&) = delete;
  ~HugePages() { release(); }

  [[nodiscard]] void* data() const { return data_; }
  void reserve(std::size_t bytes) {
    if (bytes > bytes_) grow(bytes);
  }
  void release();

 private:
  void grow(std::size_t bytes);

  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

/// An array of gigabytes. Unlike std::vector it never needs twice its size while it grows.
template <class T>
class HugeVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t size_bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] T* data() { return static_cast<T*>(pages_.data()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(pages_.data()); }
  T& operator[](std::size_t i) { return data()[i]; }
  const T& operator[](std::size_t i) const { return data()[i]; }

  /// Appends `count` zeroed elements. Earlier elements may move.
  std::span<T> extend(std::size_t count) {
    size_ += count;
    pages_.reserve(size_bytes());
    return {data() + size_ - count, count};
  }
  void push_back(const T& element) { extend(1)[0] = element; }
  void clear() {
    pages_.release();
    size_ = 0;
  }

 private:
  HugePages pages_;
  std::size_t size_ = 0;
};

}  // namespace banyan
