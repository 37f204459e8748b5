#include "banyan/store/part_writer.hpp"

#include <algorithm>
#include <numeric>

#include "banyan/base/prefetch.hpp"

namespace banyan {
namespace {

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
    : file_{path, sizeof header +
                      (header.end_partition - header.first_partition) * sizeof(PartitionEntry)},
      header_{header} {}

void PartWriter::add_partition(std::span<BlockEntry> blocks, std::span<const Record> records) {
  const auto partition = static_cast<Partition>(header_.first_partition + table_.size());
  PartitionEntry& entry =
      table_.emplace_back(PartitionEntry{.start = file_.size(),
                                         .blocks = static_cast<std::uint32_t>(blocks.size()),
                                         .records = static_cast<std::uint32_t>(records.size())});
  entry.checksum = checksum_of(entry, header_.stamp, partition);

  for (const BlockEntry& block : blocks) {
    digest_ += digest_of(block.position, records.subspan(block.offset, block.move_count));
  }
  if (!std::ranges::is_sorted(blocks, {}, &BlockEntry::position)) {
    std::ranges::sort(blocks, {}, &BlockEntry::position);
  }

  contents_.clear();
  for (const auto bytes : {std::as_bytes(blocks), std::as_bytes(records)}) {
    contents_.insert(contents_.end(), bytes.begin(), bytes.end());
  }
  for (std::size_t chunk = 0; chunk < chunks_in(contents_.size()); ++chunk) {
    const std::uint64_t checksum = checksum_of(contents_, chunk, header_.stamp, partition);
    file_.append(std::as_bytes(std::span{&checksum, 1}));
  }
  file_.append(contents_);
}

PartSummary PartWriter::finish() {
  const auto header = std::as_bytes(std::span{&header_, 1});
  const auto table = std::as_bytes(std::span{table_});
  std::vector<std::byte> head(header.size() + table.size());
  std::ranges::copy(table, std::ranges::copy(header, head.begin()).out);
  file_.finish(head);
  return {file_.size(), digest_};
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
