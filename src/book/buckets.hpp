#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "banyan/base/huge_vector.hpp"
#include "scratch_files.hpp"

namespace banyan {

inline constexpr int kBucketBits = 8;
inline constexpr std::size_t kBuckets = std::size_t{1} << kBucketBits;

/// The keys that share their first `bits` bits with `first`.
struct KeyRange {
  std::uint64_t first;
  int bits;

  static KeyRange of_bucket(std::uint64_t bucket) {
    return {bucket << (64 - kBucketBits), kBucketBits};
  }
  [[nodiscard]] std::size_t bucket() const { return first >> (64 - kBucketBits); }
  [[nodiscard]] bool contains(std::uint64_t key) const { return (key ^ first) >> (64 - bits) == 0; }
  [[nodiscard]] std::array<KeyRange, 2> halves() const {
    return {{{first, bits + 1}, {first | std::uint64_t{1} << (63 - bits), bits + 1}}};
  }
};

/// Records, grouped by the top bits of their `key` and spilt to disk when memory is full: the first
/// pass of a radix sort. One thread adds, and then any number read.
template <class Record>
class Buckets {
 public:
  Buckets(Path directory, std::uint64_t memory_bytes)
      : directory_{std::move(directory)},
        most_blocks_{std::max<std::size_t>(memory_bytes / kBlockBytes, 2 * kBuckets)} {}

  void add(const Record& record) {
    const std::size_t bucket = record.key >> (64 - kBucketBits);
    if (ends_[bucket] % kBlockSize == 0) [[unlikely]] {
      open_block(bucket);
    }
    Record* const slot = &records_[ends_[bucket]++];
    *slot = record;
    __builtin_prefetch(slot + 1, 1);  // No processor follows so many streams by itself.
  }

  /// At most this many records are in the bucket.
  [[nodiscard]] std::uint64_t size_bound(std::size_t bucket) const {
    std::uint64_t size = blocks_[bucket].size() * kBlockSize;
    for (const Extent& extent : spilt_[bucket]) size += extent.size;
    return size;
  }

  void for_each(KeyRange range, auto visit) const {
    const auto visit_all = [&](std::span<const Record> records) {
      for (const Record& record : records) {
        if (range.contains(record.key)) visit(record);
      }
    };
    std::vector<Record> buffer;
    for (const Extent& extent : spilt_[range.bucket()]) {
      buffer.resize(extent.size);
      file_->read(extent.offset, std::as_writable_bytes(std::span{buffer}));
      visit_all(buffer);
    }
    for (const std::size_t start : blocks_[range.bucket()]) visit_all(block(range.bucket(), start));
  }

 private:
  static constexpr std::size_t kBlockSize = std::bit_floor(4096 / sizeof(Record));
  static constexpr std::size_t kBlockBytes = kBlockSize * sizeof(Record);
  static constexpr std::size_t kLargestExtent = 64 * kBlockSize;

  struct Extent {
    std::uint64_t offset, size;
  };

  [[nodiscard]] std::span<const Record> block(std::size_t bucket, std::size_t start) const {
    return {&records_[start], std::min(kBlockSize, ends_[bucket] - start)};
  }

  [[gnu::noinline]] void open_block(std::size_t bucket) {
    if (used_ == most_blocks_ * kBlockSize) spill();
    if (used_ == records_.size()) records_.extend(kBlockSize);
    blocks_[bucket].push_back(used_);
    ends_[bucket] = used_;
    used_ += kBlockSize;
  }

  void spill() {
    if (!file_) file_.emplace(directory_);
    std::vector<Record> extent;
    for (std::size_t bucket = 0; bucket < kBuckets; ++bucket) {
      for (const std::size_t start : blocks_[bucket]) {
        const auto records = block(bucket, start);
        extent.insert(extent.end(), records.begin(), records.end());
        if (extent.size() < kLargestExtent && start != blocks_[bucket].back()) continue;
        spilt_[bucket].push_back({file_->size(), extent.size()});
        file_->append(std::as_bytes(std::span{extent}));
        extent.clear();
      }
      blocks_[bucket].clear();
    }
    ends_ = {};
    used_ = 0;
  }

  Path directory_;
  std::size_t most_blocks_;
  HugeVector<Record> records_;
  std::size_t used_ = 0;
  std::array<std::size_t, kBuckets> ends_{};  ///< Of each bucket's last block.
  std::array<std::vector<std::size_t>, kBuckets> blocks_;
  std::array<std::vector<Extent>, kBuckets> spilt_;
  std::optional<SpillFile> file_;
};

}  // namespace banyan
