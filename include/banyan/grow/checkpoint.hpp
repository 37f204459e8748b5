#pragma once

#include <functional>

#include "banyan/grow/live_tree.hpp"
#include "banyan/store/part_writer.hpp"
#include "banyan/store/tree_view.hpp"

namespace banyan {

/// The next checkpoint, while it is being written. Unless it is committed it leaves no trace.
/// Every method is collective.
class CheckpointDraft {
 public:
  /// The manifest starts as a copy of the last, under a new number and stamp.
  CheckpointDraft(const Comm& comm, const TreeDirectory& directory, Manifest last);
  CheckpointDraft(const CheckpointDraft&) = delete;
  CheckpointDraft& operator=(const CheckpointDraft&) = delete;
  ~CheckpointDraft();

  [[nodiscard]] Manifest& manifest() { return manifest_; }
  [[nodiscard]] Path folder() const { return directory_.draft(manifest_); }

  /// Each rank writes one part file, at the path that it is given.
  void write_parts(const std::function<PartSummary(const Path&)>& write);
  void write_parts(const LiveTree& tree);
  /// Takes over the leader's `files`, after the parts. It copies only where there are no links.
  void carry(std::span<const Path> files) const;
  /// The same for the orphans of the last checkpoint.
  void carry_orphans() const;
  /// Makes it the tree. Only the leader's `history` is used.
  void commit(const History& history) const;

 private:
  const Comm& comm_;
  const TreeDirectory& directory_;
  Manifest manifest_;
};

/// Collective. Writes the next checkpoint, and updates `manifest` to describe it. Only the leader's
/// `history` is used. On failure the directory is as it was.
void save_checkpoint(const LiveTree& tree, const TreeDirectory& directory, Manifest& manifest,
                     const History& history);

/// Collective. Fills an empty tree from a checkpoint that any number of ranks wrote.
void load_checkpoint(LiveTree& tree, const TreeDirectory& directory, const Manifest& manifest);

/// Collective. Throws if any rank has found links that do not fit the blocks they lead to.
void require_no_broken_links(const Comm& comm, const TreeView& share, std::uint64_t own_broken);

}  // namespace banyan
