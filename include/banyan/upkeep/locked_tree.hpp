#pragma once

#include "banyan/grow/checkpoint.hpp"
#include "banyan/store/writer_lock.hpp"

namespace banyan {

/// An existing tree that this job alone may rewrite. Every method is collective.
class LockedTree {
 public:
  LockedTree(const Comm& comm, const TreeDirectory& directory);

  /// The leader's; empty on the other ranks.
  [[nodiscard]] History history(const Manifest& manifest) const;
  /// Makes the draft the tree, if the lock is still held.
  void commit(const CheckpointDraft& draft, const History& history) const;
  /// Removes what killed jobs have left, and all checkpoints but the last two.
  void tidy() const;

 private:
  const Comm& comm_;
  const TreeDirectory& directory_;
  std::optional<WriterLock> lock_;
};

/// Collective. Throws unless a tree with these counts fits in the ranks' memory.
void require_memory_for(const Comm& comm, const TreeDirectory& directory, const Tally& total);

/// Collective. Adds a row for the finished draft to the leader's history, marked as a cleanup.
void add_cleanup_row(const Comm& comm, CheckpointDraft& draft, History& history);

}  // namespace banyan
