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

/// Records, grouped by eight bits of their `key` and spilt to disk when memory is full: a pass of
/// a stable radix sort. One thread adds, and then any number read.
template <class Record>
class Buckets {
 public:
  /// All keys must agree in their first `shared_bits`.
  Buckets(Path directory, std::uint64_t memory_bytes, int shared_bits = 0)
      : directory_{std::move(directory)},
        most_blocks_{std::max<std::size_t>(memory_bytes / kBlockBytes, 2 * kBuckets)},
        shared_bits_{shared_bits} {}
  /// The next pass, over one bucket of `coarse`.
  Buckets(const Buckets& coarse, std::size_t bucket, std::uint64_t memory_bytes)
      : Buckets{coarse.directory_, memory_bytes, coarse.key_bits()} {
    add_all(coarse, bucket);
  }

  /// How many first bits the keys of one bucket share.
  [[nodiscard]] int key_bits() const { return shared_bits_ + kBucketBits; }

  void add_all(const Buckets& coarse, std::size_t bucket) {
    coarse.for_each(bucket, [&](const Record& record) { add(record); });
  }
  void add(const Record& record) {
    const std::size_t bucket = record.key << shared_bits_ >> (64 - kBucketBits);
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

  void for_each(std::size_t bucket, auto visit) const {
    const auto visit_all = [&](std::span<const Record> records) {
      for (const Record& record : records) visit(record);
    };
    std::vector<Record> buffer;
    for (const Extent& extent : spilt_[bucket]) {
      buffer.resize(extent.size);
      const auto bytes = std::as_writable_bytes(std::span{buffer});
      if constexpr (kIsSparse) {
        file_->read_compressed(extent.offset, extent.stored_bytes, bytes);
      } else {
        file_->read(extent.offset, bytes);
      }
      visit_all(buffer);
    }
    for (const std::size_t start : blocks_[bucket]) visit_all(block(bucket, start));
  }

 private:
  static constexpr std::size_t kBlockSize = std::bit_floor(4096 / sizeof(Record));
  static constexpr std::size_t kBlockBytes = kBlockSize * sizeof(Record);
  static constexpr std::size_t kLargestExtent = 64 * kBlockSize;

  /// The large records are mostly zeros, and take less time to compress than to write.
  static constexpr bool kIsSparse = sizeof(Record) > 64;

  struct Extent {
    std::uint64_t offset;
    std::uint32_t size, stored_bytes;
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

  Extent write(std::span<const Record> records) {
    const std::uint64_t offset = file_->size();
    if constexpr (kIsSparse) {
      file_->append_compressed(std::as_bytes(records));
    } else {
      file_->append(std::as_bytes(records));
    }
    return {offset, static_cast<std::uint32_t>(records.size()),
            static_cast<std::uint32_t>(file_->size() - offset)};
  }

  void spill() {
    if (!file_) file_.emplace(directory_);
    std::vector<Record> extent;
    for (std::size_t bucket = 0; bucket < kBuckets; ++bucket) {
      for (const std::size_t start : blocks_[bucket]) {
        const auto records = block(bucket, start);
        extent.insert(extent.end(), records.begin(), records.end());
        if (extent.size() < kLargestExtent && start != blocks_[bucket].back()) continue;
        spilt_[bucket].push_back(write(extent));
        extent.clear();
      }
      blocks_[bucket].clear();
    }
    ends_ = {};
    used_ = 0;
  }

  Path directory_;
  std::size_t most_blocks_;
  int shared_bits_;
  HugeVector<Record> records_;
  std::size_t used_ = 0;
  std::array<std::size_t, kBuckets> ends_{};  ///< Of each bucket's last block.
  std::array<std::vector<std::size_t>, kBuckets> blocks_;
  std::array<std::vector<Extent>, kBuckets> spilt_;
  std::optional<SpillFile> file_;
};

}  // namespace banyan
