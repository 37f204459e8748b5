#include "banyan/store/part_writer.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "banyan/base/prefetch.hpp"

namespace banyan {
namespace {

constexpr std::size_t kFlushBytes = std::size_t{1} << 20;

/// The shard's blocks, sorted by address.
HugeVector<BlockIndex>& sort_by_address(const Shard& shard, HugeVector<BlockIndex>& order) {
  const auto slot_of = [&](BlockIndex block) {
    return partition_of(shard.block(block).key) - shard.partitions().first;
  };
  std::vector<BlockIndex> starts(shard.partitions().size());
  for (BlockIndex block = 0; block < shard.size(); ++block) ++starts[slot_of(block)];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), BlockIndex{0});
  order.extend(shard.size());
  for (BlockIndex block = 0; block < shard.size(); ++block) order[starts[slot_of(block)]++] = block;
  return order;
}

BlockEntry entry_of(const Block& block, const Node& node) {
  return {.position = block.position,
          .offset = block.offset,
          .cost = node.cost,
          .score = node.value.score(),
          .distance = static_cast<std::uint16_t>(node.value.distance()),
          .move_count = block.move_count,
          .evaluator = block.evaluator,
          .parents = node.parent_count};
}

}  // namespace

PartWriter::PartWriter(const Path& path, const PartHeader& header)
    : file_{path, O_WRONLY | O_CREAT | O_EXCL},
      header_{header},
      written_{sizeof header +
               (header.end_partition - header.first_partition) * sizeof(PartitionEntry)} {
  file_.seek(written_);
}

void PartWriter::add_partition(std::span<BlockEntry> blocks, std::span<const Record> records) {
  const auto partition = static_cast<Partition>(header_.first_partition + table_.size());
  PartitionEntry& entry =
      table_.emplace_back(PartitionEntry{.start = written_ + buffer_.size(),
                                         .blocks = static_cast<std::uint32_t>(blocks.size()),
                                         .records = static_cast<std::uint32_t>(records.size())});
  entry.checksum = checksum_of(entry, header_.stamp, partition);

  for (const BlockEntry& block : blocks) {
    digest_ += digest_of(block.position, records.subspan(block.offset, block.move_count));
  }
  std::ranges::sort(blocks, {}, &BlockEntry::position);

  const std::size_t size = blocks.size_bytes() + records.size_bytes();
  const std::size_t checksums = buffer_.size();
  buffer_.resize(checksums + chunks_in(size) * sizeof(std::uint64_t));
  for (const auto bytes : {std::as_bytes(blocks), std::as_bytes(records)}) {
    buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
  }
  for (std::size_t chunk = 0; chunk < chunks_in(size); ++chunk) {
    const auto checksum =
        checksum_of(std::span{buffer_}.last(size), chunk, header_.stamp, partition);
    std::memcpy(&buffer_[checksums + chunk * sizeof checksum], &checksum, sizeof checksum);
  }
  if (buffer_.size() >= kFlushBytes) flush();
}

void PartWriter::flush() {
  file_.write(buffer_);
  file_.start_syncing(written_, buffer_.size());
  written_ += buffer_.size();
  buffer_.clear();
}

PartSummary PartWriter::finish() {
  flush();
  file_.seek(0);
  file_.write(std::as_bytes(std::span{&header_, 1}));
  file_.write(std::as_bytes(std::span{table_}));
  file_.sync_and_close();
  return {written_, digest_};
}

PartSummary write_part(const Path& path, const Manifest& manifest, const Shard& shard) {
  PartWriter writer{path, PartHeader::of(manifest, shard.partitions())};
  std::vector<BlockEntry> entries;
  std::vector<Record> records;
  std::uint32_t partition = shard.partitions().first;
  const auto move_on_to = [&](std::uint32_t next) {
    for (; partition < next; ++partition) {
      writer.add_partition(entries, std::span{records}.first(shard.records_in(partition)));
      entries.clear();
    }
  };

  HugeVector<BlockIndex> order;
  for_each_ahead(
      sort_by_address(shard, order),
      [&](BlockIndex index) {
        prefetch_all(std::span{&shard.block(index), 1});
        prefetch(&shard.node(index));
      },
      [&](BlockIndex index) {
        prefetch_all(shard.leaves(shard.block(index)));
        prefetch_all(shard.links(shard.node(index)));
      },
      [&](BlockIndex index) {
        const Block& block = shard.block(index);
        move_on_to(partition_of(block.key));
        records.resize(std::max<std::size_t>(records.size(), shard.records_in(partition)));
        entries.push_back(entry_of(block, shard.node(index)));
        shard.write_records(index, manifest.settings.layout,
                            std::span{records}.subspan(block.offset, block.move_count));
      });
  move_on_to(shard.partitions().end);
  return writer.finish();
}

}  // namespace banyan
