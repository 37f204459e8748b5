#include "banyan/grow/opened_tree.hpp"

#include "banyan/chess/packed.hpp"
#include "banyan/grow/signals.hpp"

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
    const bool has_tables = !manifest.scoring.tables.files.empty();
    throw bad_input(request.line_files.front().string() +
                        (has_tables ? ": every game there is over, or ends inside the tablebases"
                                    : ": every game there is over"),
                    has_tables ? "Give lines that end where the result is still open."
                               : "Give lines that end where play goes on.");
  }
  if (!request.sets_focus) plan.ends.clear();
  return plan;
}

/// What taking the lock will create, the innermost first.
std::vector<Path> made_by_locking(const Path& tree) {
  std::vector<Path> made;
  for (Path path = std::filesystem::absolute(tree) / "lock";
       !std::filesystem::exists(std::filesystem::symlink_status(path)); path = path.parent_path()) {
    made.push_back(path);
  }
  return made;
}

}  // namespace

bool is_asked_to_stop(const GrowRequest& request) {
  return stop_signal_received() || is_stop_requested(request.tree);
}

void OpenedTree::apply(const GrowRequest& request) {
  const std::optional<Manifest> stored = directory.find_manifest();
  const bool chess960 = plays_chess960(request, stored);
  roots = named_roots(request, chess960);
  const LineGraph graph{request.line_files, request.line_plies.value_or(kAllPlies), request.warn};
  const auto scoring =
      settle_scoring(request, stored, chess960, [&] { return is_asked_to_stop(request); });
  was_stopped = !scoring;
  if (was_stopped) {
    manifest = stored.value_or(Manifest{});
    return;
  }
  manifest = reconcile(request, stored, *scoring, roots);
  lines = plan_requested_lines(request, graph, manifest);
  is_amended = stored && encode(manifest) != encode(*stored);
}

OpenedTree::OpenedTree(const Comm& comm, const GrowRequest& request) : directory{request.tree} {
  std::string encoded;
  comm.on_leader([&] {
    std::ignore = directory.find_manifest();  // Throws for a folder that is no tree's.
    const std::vector<Path> made = made_by_locking(request.tree);
    // Before anything slow, so that `banyan stop` finds this job.
    lock.emplace(request.tree);
    try {
      apply(request);
    } catch (...) {
      std::error_code ignored;
      for (const Path& path : made) std::filesystem::remove(path, ignored);
      throw;
    }
    encoded = encode(manifest);
    if (manifest.number == 0) return;
    history = directory.history(manifest);
    directory.publish(manifest, history);
  });
  comm.broadcast(was_stopped);
  if (was_stopped) return;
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
