#pragma once

#include "banyan/grow/live_tree.hpp"
#include "banyan/store/tree_directory.hpp"

namespace banyan {

/// Collective. Writes the next checkpoint, and updates `manifest` to describe it. Only the leader's
/// `history` is used. On failure the directory is as it was.
void save_checkpoint(const LiveTree& tree, const TreeDirectory& directory, Manifest& manifest,
                     const History& history);

/// Collective. Fills an empty tree from a checkpoint that any number of ranks wrote.
void load_checkpoint(LiveTree& tree, const TreeDirectory& directory, const Manifest& manifest);

}  // namespace banyan
