#include "banyan/upkeep/repair.hpp"

#include "banyan/grow/request.hpp"
#include "banyan/upkeep/locked_tree.hpp"
#include "banyan/upkeep/pruning.hpp"
#include "banyan/upkeep/salvaged_manifest.hpp"
#include "banyan/upkeep/share.hpp"

namespace banyan {
namespace {

/// Writes the blocks that `kept` leaves out as a part file. Their links keep only their scores.
void write_orphans(const Path& file, const Manifest& manifest, const TreeView& share,
                   const LinkGraph::Marks& kept) {
  PartWriter writer{file, PartHeader::of(manifest, share.partitions())};
  std::vector<BlockEntry> entries;
  std::vector<Record> records;
  std::uint32_t partition = share.partitions().first;
  const auto move_on_to = [&](std::uint32_t next) {
    for (; partition < next; ++partition) {
      writer.add_partition(entries, records);
      entries.clear();
      records.clear();
    }
  };
  auto is_kept = kept.begin();
  share.for_each_block([&](Partition number, const StoredBlock& block) {
    if (*is_kept++) return;
    move_on_to(number);
    entries.emplace_back(*block.entry).offset = records.size();
    records.insert(records.end(), block.records.begin(), block.records.end());
  });
  move_on_to(share.partitions().end);
  std::ignore = writer.finish();
}

class Repairer {
 public:
  Repairer(const Comm& comm, const TreeDirectory& directory)
      : comm_{comm},
        directory_{directory},
        locked_{comm, directory},
        result_{inspect(comm, directory, true)},
        manifest_{result_.before.manifest} {}

  Repair run() {
    const Inspection& found = result_.before;
    if (found.is_ok()) {
      comm_.on_leader([&] { directory_.publish(manifest_, found.history); });
      return std::move(result_);
    }
    require_memory_for(comm_, directory_, manifest_.tally);
    if (found.is_manifest_borrowed)
      add_new_roots(manifest_.roots, parentless_positions(comm_, open(manifest_)));

    CheckpointDraft whole{comm_, directory_, manifest_};
    write_all_that_is_left(whole);
    std::optional<TreeView> share;
    comm_.together([&] { share.emplace(whole.folder(), whole.manifest(), own_partitions(comm_)); });
    Pruning pruning{comm_, *share, manifest_.roots, std::nullopt};
    result_.new_orphan_blocks = pruning.dropped_blocks();
    if (result_.new_orphan_blocks == 0) {
      finish(whole);
    } else {
      CheckpointDraft reached{comm_, directory_, manifest_};
      write_orphans_apart(reached, *share, pruning);
      finish(reached);
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] TreeView open(const Manifest& manifest) const {
    return {directory_.checkpoint(manifest.number), manifest, own_partitions(comm_), OnFlaw::kNote};
  }

  /// The checkpoint before the damaged one, or 0.
  [[nodiscard]] std::uint64_t older_number() const {
    const auto numbers = directory_.checkpoints();
    return numbers.size() < 2 ? 0 : numbers[numbers.size() - 2];
  }

  [[nodiscard]] std::optional<TreeView> open_older() const {
    const Manifest older = share_manifest(comm_, [&] {
      Problems ignored;
      return read_either_manifest(directory_, older_number(), ignored).value_or(Manifest{});
    });
    return older.number > 0 ? std::optional{open(older)} : std::nullopt;
  }

  void write_all_that_is_left(CheckpointDraft& draft) {
    LiveTree tree{comm_, manifest_.settings};
    const auto older = open_older();
    result_.blocks = rebuild(tree, open(manifest_), older ? &*older : nullptr);
    draft.write_parts(tree);

    Tally& tally = draft.manifest().tally;
    const History& rows = result_.before.history;
    const Tally& last = rows.empty() ? manifest_.tally : rows.back().tally;
    tally[Tally::kCalculated] = comm_.max(std::max(
        tally[Tally::kStored], last[Tally::kCalculated] + result_.blocks.records_calculated));
    tally[Tally::kDrawsLost] = comm_.max(last[Tally::kDrawsLost]);
    tally[Tally::kOrphans] = result_.before.tally[Tally::kOrphans];
  }

  void write_orphans_apart(CheckpointDraft& draft, const TreeView& whole, Pruning& pruning) const {
    pruning.write(draft);
    Manifest& manifest = draft.manifest();
    manifest.tally[Tally::kOrphans] += pruning.dropped_records();
    comm_.together([&] {
      write_orphans(draft.folder() / TreeDirectory::orphans_name(manifest.stamp, comm_.rank()),
                    manifest, whole, pruning.kept());
    });
  }

  [[nodiscard]] History older_history() const {
    try {
      return directory_.history(older_number());
    } catch (const Error&) {
      return {};
    }
  }

  void finish(CheckpointDraft& draft) {
    History history = result_.before.history;
    comm_.on_leader([&] {
      result_.is_history_lost = history.empty();
      if (!history.empty()) return;
      history = older_history();
      // The commit replaces this file, which may be the last to hold the lost rows.
      std::error_code ignored;
      std::filesystem::copy_file(
          directory_.path() / TreeDirectory::kSnapshots,
          directory_.checkpoint(manifest_.number) / TreeDirectory::kSnapshots, ignored);
    });
    draft.carry(result_.before.sound_orphan_files);
    add_cleanup_row(comm_, draft, history);
    locked_.commit(draft, history);
    comm_.on_leader([&] { result_.damaged_folder = directory_.set_aside(manifest_.number); });
    locked_.tidy();
  }

  const Comm& comm_;
  const TreeDirectory& directory_;
  LockedTree locked_;
  Repair result_;
  Manifest manifest_;
};

}  // namespace

Repair repair(const Comm& comm, const TreeDirectory& directory) {
  return Repairer{comm, directory}.run();
}

}  // namespace banyan
