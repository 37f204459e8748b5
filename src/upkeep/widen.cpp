#include "banyan/upkeep/widen.hpp"

#include "banyan/upkeep/locked_tree.hpp"
#include "banyan/upkeep/share.hpp"

namespace banyan {
namespace {

PartSummary write_widened(const Path& file, const TreeView& share, const Manifest& manifest) {
  constexpr Layout kFrom = Layout::narrow();
  constexpr Layout kTo = Layout::wide();
  PartWriter writer{file, PartHeader::of(manifest, share.partitions())};
  std::vector<BlockEntry> blocks;
  std::vector<Record> records;
  share.for_each_partition([&](Partition /*number*/, const StoredPartition& partition) {
    blocks.assign(partition.blocks.begin(), partition.blocks.end());
    records.resize(partition.records.size());
    std::ranges::transform(partition.records, records.begin(), [&](Record record) {
      if (kFrom.is_leaf(record)) return kTo.leaf(kFrom.as_leaf(record));
      return kTo.link(Layout::score(record), kFrom.count(record), kFrom.first_child(record));
    });
    writer.add_partition(blocks, records);
  });
  return writer.finish();
}

}  // namespace

WidenResult widen(const Comm& comm, const TreeDirectory& directory) {
  const LockedTree locked{comm, directory};
  const TreeView share = open_share(comm, directory);
  if (share.manifest().settings.layout == Layout::wide()) return {share.manifest(), true};
  const History history = locked.history(share.manifest());
  locked.tidy();

  CheckpointDraft draft{comm, directory, share.manifest()};
  Settings& settings = draft.manifest().settings;
  settings.layout = Layout::wide();
  // A rehearsal's limit grows as the real one does.
  settings.partition_limit =
      std::min<std::uint64_t>(4 * settings.partition_limit, Layout::wide().partition_capacity());
  draft.write_parts([&](const Path& file) { return write_widened(file, share, draft.manifest()); });
  if (draft.manifest().digest != share.manifest().digest) {
    throw SharedError{damage(directory.checkpoint(share.manifest().number),
                             "its files do not give the digest in its manifest")};
  }
  draft.carry_orphans();
  locked.commit(draft, history);
  locked.tidy();
  return {draft.manifest()};
}

}  // namespace banyan
