#pragma once

#include <optional>
#include <span>

#include "banyan/store/part_format.hpp"

namespace banyan {

/// An expanded position in a mapped checkpoint. Its checksums have been verified.
struct StoredBlock {
  const BlockEntry* entry;
  std::span<const Record> records;
};

/// A verified partition in a mapped checkpoint.
struct StoredPartition {
  std::span<const BlockEntry> blocks;
  std::span<const Record> records;

  [[nodiscard]] StoredBlock block(const BlockEntry& entry) const {
    return {&entry, records.subspan(entry.offset, entry.move_count)};
  }
};

/// A mapped part file. It verifies just what it hands out, and throws on damage. Thread-safe.
class PartFile {
 public:
  PartFile(Path path, const PartHeader& expected, std::uint64_t expected_size);

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] StoredPartition partition(Partition partition) const;
  [[nodiscard]] std::optional<StoredBlock> find(Partition partition,
                                                const PackedPosition& position) const;
  void release_pages() const { file_.release_pages(); }

 private:
  /// Not yet verified.
  struct Extent : StoredPartition {
    Partition number;
    std::span<const std::uint64_t> checksums;
    std::span<const std::byte> contents;
  };

  template <class T>
  [[nodiscard]] std::span<const T> array_at(std::uint64_t start, std::uint64_t count) const;
  [[nodiscard]] Extent extent(Partition partition) const;
  void verify(const Extent& extent, std::span<const std::byte> bytes) const;
  void check_bounds(const Extent& extent, const BlockEntry& entry) const;

  Path path_;
  PartHeader header_;
  MappedFile file_;
};

}  // namespace banyan
