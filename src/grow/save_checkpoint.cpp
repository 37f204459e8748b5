#include <random>

#include "banyan/grow/checkpoint.hpp"
#include "banyan/store/part_writer.hpp"

namespace banyan {

void save_checkpoint(const LiveTree& tree, const TreeDirectory& directory, Manifest& manifest,
                     const History& history) {
  const Comm& comm = tree.comm;
  std::random_device entropy;
  manifest.number += 1;
  manifest.stamp = std::uniform_int_distribution<std::uint64_t>{}(entropy);
  comm.broadcast(manifest.stamp);
  manifest.tally = tree.total();
  const Path draft = directory.draft(manifest);
  try {
    comm.on_leader([&] { make_directory(draft); });
    PartSummary part{};
    comm.together([&] {
      part = write_part(draft / TreeDirectory::part_name(comm.rank()), manifest, tree.shard);
    });
    manifest.digest = comm.sum(part.digest);
    manifest.part_sizes.assign(comm.size(), 0);
    manifest.part_sizes[comm.rank()] = part.size_bytes;
    comm.sum_each(manifest.part_sizes);
    comm.on_leader([&] { directory.commit(manifest, history); });
  } catch (const SharedError&) {
    comm.on_leader([&] { directory.tidy(); });
    throw;
  }
  comm.on_leader([&] { directory.tidy(); });
}

}  // namespace banyan
