#pragma once

#include "banyan/grow/checkpoint.hpp"
#include "banyan/upkeep/link_graph.hpp"

namespace banyan {

/// Collective. Copies the `kept` blocks of a checkpoint into the draft's parts, closing the gaps,
/// and sets its counts. A link to a block that goes becomes an open leaf of the same score, which
/// must leave its block's value as it is. This uses up `graph`.
void write_compacted(const Comm& comm, const TreeView& share, LinkGraph& graph,
                     const LinkGraph::Marks& kept, CheckpointDraft& draft);

}  // namespace banyan
