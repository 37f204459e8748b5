#include "banyan/grow/opened_tree.hpp"

#include "banyan/chess/packed.hpp"

namespace banyan {

OpenedTree::OpenedTree(const Comm& comm, const GrowRequest& request, const std::string& evaluator)
    : directory{request.tree} {
  std::string encoded;
  std::vector<PackedPosition> named;
  comm.on_leader([&] {
    GrowRequest settled = request;
    settled.chess960 = reconcile(request, directory.find_manifest(), evaluator).settings.chess960;
    for (const Position& root : named_roots(request, settled.chess960)) named.push_back(pack(root));

    lock.emplace(request.tree);
    // Read again: the last writer may have added a checkpoint while this one waited.
    manifest = reconcile(settled, directory.find_manifest(), evaluator);
    encoded = encode(manifest);
    if (manifest.number == 0) return;
    history = directory.history(manifest);
    directory.publish(manifest, history);
  });
  comm.broadcast(encoded);
  comm.broadcast(named);
  manifest = decode_manifest(encoded, request.tree);
  for (const PackedPosition& root : named) roots.push_back(unpack(root));
  if (roots.empty()) roots = manifest.roots;
  if (roots.empty()) roots = {Position::start()};
}

}  // namespace banyan
