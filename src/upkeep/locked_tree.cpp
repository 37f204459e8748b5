#include "banyan/upkeep/locked_tree.hpp"

#include "banyan/chess/notation.hpp"
#include "banyan/grow/memory_budget.hpp"
#include "banyan/store/analysis.hpp"

namespace banyan {

LockedTree::LockedTree(const Comm& comm, const TreeDirectory& directory)
    : comm_{comm}, directory_{directory} {
  comm.on_leader([&] {
    std::ignore = directory.checkpoints();  // A mistyped path must not get a lock file.
    lock_.emplace(directory.path());
  });
}

History LockedTree::history(const Manifest& manifest) const {
  History history;
  comm_.on_leader([&] { history = directory_.history(manifest); });
  return history;
}

void LockedTree::commit(const CheckpointDraft& draft, const History& history) const {
  comm_.on_leader([&] { lock_->require_held(); });
  draft.commit(history);
}

void LockedTree::tidy() const {
  comm_.on_leader([&] { directory_.tidy(); });
}

void require_memory_for(const Comm& comm, const TreeDirectory& directory, const Tally& total) {
  if (MemoryBudget{comm, std::nullopt}.can_load(total, 0)) return;
  throw SharedError{Error{Fault::kMachine,
                          directory.path().string() + ": the tree does not fit in memory",
                          "Run the command under a launcher, on as many nodes as `grow` needs."}};
}

void add_cleanup_row(const Comm& comm, CheckpointDraft& draft, History& history) {
  comm.on_leader([&] {
    const Manifest& manifest = draft.manifest();
    const TreeView written{draft.folder(), manifest, {0, kPartitions}};
    const ScoredMove best = analyse(written, manifest.roots.front()).value().best();
    add_row(history, {.reasons = Snapshot::kCleanup | Snapshot::kCheckpoint,
                      .tally = manifest.tally,
                      .checkpoint_number = manifest.number,
                      .setup = history.empty() ? 0 : history.back().setup,
                      .root_score = best.score,
                      .root_move = to_uci(best.move, manifest.settings.chess960)});
  });
}

}  // namespace banyan
