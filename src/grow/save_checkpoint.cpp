#include <random>

#include "banyan/grow/checkpoint.hpp"

namespace banyan {

CheckpointDraft::CheckpointDraft(const Comm& comm, const TreeDirectory& directory, Manifest last)
    : comm_{comm}, directory_{directory}, manifest_{std::move(last)} {
  std::random_device entropy;
  manifest_.number += 1;
  manifest_.stamp = std::uniform_int_distribution<std::uint64_t>{}(entropy);
  comm.broadcast(manifest_.stamp);
}

CheckpointDraft::~CheckpointDraft() {
  if (comm_.is_leader()) directory_.discard(manifest_);
}

void CheckpointDraft::write_parts(const std::function<PartSummary(const Path&)>& write) {
  comm_.on_leader([&] { make_directory(folder()); });
  PartSummary part{};
  comm_.together([&] { part = write(folder() / TreeDirectory::part_name(comm_.rank())); });
  manifest_.digest = comm_.sum(part.digest);
  manifest_.part_sizes.assign(comm_.size(), 0);
  manifest_.part_sizes[comm_.rank()] = part.size_bytes;
  comm_.sum_each(manifest_.part_sizes);
}

void CheckpointDraft::write_parts(const LiveTree& tree) {
  manifest_.tally = tree.total();
  write_parts([&](const Path& file) { return write_part(file, manifest_, tree.shard); });
}

void CheckpointDraft::carry(std::span<const Path> files) const {
  comm_.on_leader([&] {
    for (const Path& file : files) {
      const Path carried = folder() / file.filename();
      std::error_code refused;
      std::filesystem::create_hard_link(file, carried, refused);
      if (!refused) continue;
      const MappedFile contents{file};
      write_file(carried,
                 {reinterpret_cast<const char*>(contents.bytes().data()), contents.bytes().size()});
    }
  });
}

void CheckpointDraft::carry_orphans() const {
  if (manifest_.tally[Tally::kOrphans] == 0) return;
  std::vector<Path> files;
  comm_.on_leader([&] { files = directory_.orphan_files(manifest_.number - 1); });
  carry(files);
}

void CheckpointDraft::commit(const History& history) const {
  comm_.on_leader([&] { directory_.commit(manifest_, history); });
}

void save_checkpoint(const LiveTree& tree, const TreeDirectory& directory, Manifest& manifest,
                     const History& history) {
  CheckpointDraft draft{tree.comm, directory, manifest};
  draft.write_parts(tree);
  draft.carry_orphans();
  draft.commit(history);
  manifest = draft.manifest();
  tree.comm.on_leader([&] { directory.tidy(); });
}

}  // namespace banyan
