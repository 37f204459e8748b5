#include "banyan/upkeep/share.hpp"

namespace banyan {

Manifest share_manifest(const Comm& comm, const std::function<Manifest()>& read) {
  std::string encoded;
  comm.on_leader([&] { encoded = encode(read()); });
  comm.broadcast(encoded);
  return decode_manifest(encoded, TreeDirectory::kManifest);
}

TreeView open_share(const Comm& comm, const TreeDirectory& directory) {
  while (true) {
    const Manifest manifest = share_manifest(comm, [&] { return directory.manifest(); });
    try {
      std::optional<TreeView> share;
      comm.together([&] {
        share.emplace(directory.checkpoint(manifest.number), manifest, own_partitions(comm));
      });
      return *std::move(share);
    } catch (const SharedError&) {
      if (!comm.any(directory.has_newer_than(manifest.number))) throw;
    }
  }
}

}  // namespace banyan
