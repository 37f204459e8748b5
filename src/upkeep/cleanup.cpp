#include "banyan/upkeep/cleanup.hpp"

#include <fmt/format.h>

#include <set>

#include "banyan/chess/epd.hpp"
#include "banyan/chess/fen.hpp"
#include "banyan/upkeep/locked_tree.hpp"
#include "banyan/upkeep/pruning.hpp"
#include "banyan/upkeep/share.hpp"

namespace banyan {
namespace {

std::vector<Position> remaining_roots(const TreeView& tree, const std::vector<std::string>& fens) {
  const bool chess960 = tree.manifest().settings.chess960;
  std::set<PackedPosition> dropped;
  for (const std::string& fen : fens) {
    try {
      const Position position = parse_position(fen, chess960);
      if (!tree.is_root(position)) {
        throw bad_input(fmt::format("{} is not a root of this tree", to_fen(position, chess960)),
                        "`banyan dump` marks the roots.");
      }
      dropped.insert(pack(position));
    } catch (const Error& error) {
      throw error.at("--drop-root");
    }
  }
  std::vector<Position> roots = tree.manifest().roots;
  std::erase_if(roots, [&](const Position& root) { return dropped.contains(pack(root)); });
  if (roots.empty()) {
    throw bad_input("--drop-root: no root would be left",
                    "Add another with `banyan grow --root` first, or remove the whole directory.");
  }
  return roots;
}

}  // namespace

CleanupResult clean_up(const Comm& comm, const TreeDirectory& directory,
                       const CleanupRequest& request) {
  std::optional<LockedTree> locked;
  if (!request.dry_run) locked.emplace(comm, directory);
  const TreeView share = open_share(comm, directory);
  const Manifest& before = share.manifest();
  std::vector<Position> roots;
  comm.together([&] { roots = remaining_roots(share, request.dropped_root_fens); });

  Pruning pruning{comm, share, roots, request.above};
  CleanupResult result{.before = before,
                       .after = before,
                       .dropped_roots = before.roots.size() - roots.size(),
                       .dropped_blocks = pruning.dropped_blocks(),
                       .dropped_records = pruning.dropped_records()};
  if (request.dry_run) return result;
  History history = locked->history(before);
  locked->tidy();
  if (!result.drops_anything()) return result;

  CheckpointDraft draft{comm, directory, before};
  draft.manifest().roots = roots;
  std::erase_if(draft.manifest().focus, [&](const Position& end) { return !pruning.keeps(end); });
  pruning.write(draft);
  draft.manifest().tally[Tally::kOrphans] = 0;
  add_cleanup_row(comm, draft, history);
  locked->commit(draft, history);
  locked->tidy();
  result.after = draft.manifest();
  return result;
}

}  // namespace banyan
