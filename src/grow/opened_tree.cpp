#include "banyan/grow/opened_tree.hpp"

#include "banyan/chess/packed.hpp"

namespace banyan {
namespace {

void broadcast_positions(const Comm& comm, std::vector<Position>& positions) {
  std::vector<PackedPosition> packed(positions.size());
  std::ranges::transform(positions, packed.begin(), pack);
  comm.broadcast(packed);
  positions.resize(packed.size());
  std::ranges::transform(packed, positions.begin(), unpack);
}

LinePlan plan_requested_lines(const GrowRequest& request, const LineGraph& graph,
                              const Manifest& manifest) {
  if (request.line_files.empty()) return {};
  LinePlan plan = plan_lines(graph, TreeDirectory{request.tree}, manifest);
  const bool has_nowhere_to_grow =
      request.sets_focus ? plan.ends.empty() : manifest.number == 0 && plan.roots.empty();
  if (has_nowhere_to_grow) {
    throw bad_input(request.line_files.front().string() + ": every game there is over",
                    "Give lines that end where play goes on.");
  }
  if (!request.sets_focus) plan.ends.clear();
  return plan;
}

}  // namespace

OpenedTree::OpenedTree(const Comm& comm, const GrowRequest& request) : directory{request.tree} {
  std::string encoded;
  comm.on_leader([&] {
    const std::optional<Manifest> seen = directory.find_manifest();
    const bool chess960 = plays_chess960(request, seen);
    const std::vector<Position> wanted = named_roots(request, chess960);
    roots = wanted;
    const LineGraph graph{request.line_files, request.line_plies.value_or(kAllPlies), request.warn};
    Scoring scoring = settle_scoring(request, seen, chess960);
    manifest = reconcile(request, seen, scoring, wanted);
    lines = plan_requested_lines(request, graph, manifest);

    lock.emplace(request.tree);
    // Read again: the last writer may have added a checkpoint while this one waited.
    const std::optional<Manifest> stored = directory.find_manifest();
    if (stored && (!seen || stored->stamp != seen->stamp)) {
      scoring = settle_scoring(request, stored, plays_chess960(request, stored));
      manifest = reconcile(request, stored, scoring, wanted);
      lines = plan_requested_lines(request, graph, manifest);
    }
    encoded = encode(manifest);
    is_amended = stored && encoded != encode(*stored);
    if (manifest.number == 0) return;
    history = directory.history(manifest);
    directory.publish(manifest, history);
  });
  comm.broadcast(encoded);
  comm.broadcast(is_amended);
  manifest = decode_manifest(encoded, request.tree);
  broadcast_positions(comm, roots);
  if (roots.empty()) roots = manifest.roots;
  broadcast_positions(comm, lines.roots);
  broadcast_positions(comm, lines.ends);
  add_new_roots(roots, lines.roots);
  if (roots.empty()) roots = {Position::start()};
}

}  // namespace banyan
