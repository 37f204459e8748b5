#pragma once

#include <array>
#include <future>

#include "banyan/base/files.hpp"
#include "banyan/base/huge_vector.hpp"

namespace banyan {

/// A new file of gigabytes, written from start to end. One buffer goes to the disk while the other
/// fills, past the page cache where the file system allows: filling that costs more than encoding.
class BulkFile {
 public:
  static constexpr std::size_t kBufferBytes = std::size_t{2} << 20;

  /// The first `head_bytes` are left for `finish`.
  BulkFile(const Path& path, std::uint64_t head_bytes);

  [[nodiscard]] std::uint64_t size() const { return handed_over_ + filled_; }
  /// It may throw the failure of an earlier call.
  void append(std::span<const std::byte> bytes);
  /// The file is durable on return.
  void finish(std::span<const std::byte> head);

 private:
  [[nodiscard]] std::byte* buffer() const { return static_cast<std::byte*>(filling_->data()); }
  void hand_over();
  void write_at(std::uint64_t offset, std::span<const std::byte> bytes);
  void set_direct(bool is_wanted);

  OpenFile file_;
  std::array<HugePages, 2> buffers_;
  HugePages* filling_ = buffers_.data();
  std::size_t filled_;
  std::uint64_t handed_over_;
  bool is_direct_ = false;
  std::future<void> writing_;  ///< Last, since its end waits for a thread that uses the rest.
};

}  // namespace banyan
