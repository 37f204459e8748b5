#include "banyan/grow/opened_tree.hpp"

#include "banyan/chess/packed.hpp"

namespace banyan {

OpenedTree::OpenedTree(const Comm& comm, const GrowRequest& request) : directory{request.tree} {
  std::string encoded;
  std::vector<PackedPosition> named;
  comm.on_leader([&] {
    const std::optional<Manifest> seen = directory.find_manifest();
    const bool chess960 = plays_chess960(request, seen);
    const std::vector<Position> wanted = named_roots(request, chess960);
    for (const Position& root : wanted) named.push_back(pack(root));
    Scoring scoring = settle_scoring(request, seen, chess960);
    manifest = reconcile(request, seen, scoring, wanted);

    lock.emplace(request.tree);
    // Read again: the last writer may have added a checkpoint while this one waited.
    const std::optional<Manifest> stored = directory.find_manifest();
    if (stored && (!seen || stored->stamp != seen->stamp)) {
      scoring = settle_scoring(request, stored, plays_chess960(request, stored));
      manifest = reconcile(request, stored, scoring, wanted);
    }
    encoded = encode(manifest);
    is_amended = stored && encoded != encode(*stored);
    if (manifest.number == 0) return;
    history = directory.history(manifest);
    directory.publish(manifest, history);
  });
  comm.broadcast(encoded);
  comm.broadcast(named);
  comm.broadcast(is_amended);
  manifest = decode_manifest(encoded, request.tree);
  for (const PackedPosition& root : named) roots.push_back(unpack(root));
  if (roots.empty()) roots = manifest.roots;
  if (roots.empty()) roots = {Position::start()};
}

}  // namespace banyan
