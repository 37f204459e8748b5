#pragma once

#include <span>
#include <vector>

#include "banyan/base/bulk_file.hpp"
#include "banyan/store/part_format.hpp"
#include "banyan/tree/shard.hpp"

namespace banyan {

struct PartSummary {
  std::uint64_t size_bytes;
  std::uint64_t digest;
};

/// Writes a part file, one partition after another.
class PartWriter {
 public:
  PartWriter(const Path& path, const PartHeader& header);

  /// The next partition. Sorts `blocks` by position.
  void add_partition(std::span<BlockEntry> blocks, std::span<const Record> records);
  /// After the last partition. The file is durable on return.
  [[nodiscard]] PartSummary finish();

 private:
  BulkFile file_;
  PartHeader header_;
  std::vector<PartitionEntry> table_;
  std::vector<std::byte> contents_;  ///< Of the partition in hand.
  std::uint64_t digest_ = 0;
};

[[nodiscard]] PartSummary write_part(const Path& path, const Manifest& manifest,
                                     const Shard& shard);

}  // namespace banyan
