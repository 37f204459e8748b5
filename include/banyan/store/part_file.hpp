#pragma once

#include <functional>
#include <optional>
#include <span>

#include "banyan/store/bus_errors.hpp"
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

/// What opening does about a file that is missing, or has the wrong size or header.
enum class OnFlaw { kThrow, kNote };

/// A mapped part file. It verifies just what it hands out, and throws on damage. Thread-safe.
class PartFile {
 public:
  PartFile(Path path, const PartHeader& expected, std::uint64_t expected_size,
           OnFlaw on_flaw = OnFlaw::kThrow);

  /// As the file has it; nothing unless it looks like a header.
  [[nodiscard]] static std::optional<PartHeader> read_header(const Path& path);

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] const std::optional<Damage>& flaw() const { return flaw_; }
  [[nodiscard]] StoredPartition partition(Partition partition) const;
  [[nodiscard]] std::optional<StoredBlock> find(Partition partition,
                                                const PackedPosition& position) const;
  /// Visits every block of a damaged partition whose entry is sound: with its records if they are
  /// sound too, or else with none.
  void salvage(Partition partition, const std::function<void(const StoredBlock&)>& visit) const;
  /// Lets go of mapped pages, so that a scan stays small.
  void release_pages() const;

 private:
  /// Not yet verified, and perhaps partly past the end of the file.
  struct Extent : StoredPartition {
    Partition number;
    std::span<const std::uint64_t> checksums;
    std::span<const std::byte> contents;
  };

  [[nodiscard]] std::span<const std::byte> bytes() const;
  template <class T>
  [[nodiscard]] std::span<const T> array_at(std::uint64_t start, std::uint64_t count) const;
  /// Throws unless the file holds all of it, or `may_be_cut`.
  [[nodiscard]] Extent extent(Partition partition, bool may_be_cut = false) const;
  [[nodiscard]] bool is_sound(const Extent& extent, std::size_t chunk) const;
  void verify(const Extent& extent, std::span<const std::byte> part) const;
  void check_bounds(const Extent& extent, const BlockEntry& entry) const;

  Path path_;
  PartHeader header_;
  std::optional<MappedFile> file_;
  std::optional<BusErrorMessage> bus_error_message_;
  std::optional<Damage> flaw_;
};

}  // namespace banyan
