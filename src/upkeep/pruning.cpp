#include "banyan/upkeep/pruning.hpp"

#include "banyan/grow/backup.hpp"
#include "banyan/grow/checkpoint.hpp"
#include "banyan/grow/inquiry.hpp"

namespace banyan {
namespace {

void uncount_block(Tally& tally, const StoredBlock& block, std::span<const Leaf> leaves) {
  const Color side = ~side_to_move(block.entry->position);
  tally[Tally::kExpanded] -= 1;
  tally[Tally::kStored] -= leaves.size();
  for (std::size_t move = 0; move < leaves.size(); ++move) {
    if (leaves[move].is_expanded()) {
      tally.add_links(side, Layout::score(block.records[move]), -1);
    } else {
      tally.add_leaves(side, leaves.subspan(move, 1), -1);
    }
  }
}

}  // namespace

Pruning::Pruning(const Comm& comm, const TreeView& share, std::span<const Position> roots,
                 std::optional<int> limit)
    : share_{share} {
  const LinkGraph graph{comm, share};
  kept_ = graph.mark(roots);
  is_cut_.resize(graph.link_count());
  // Equally good moves stay too. As a leaf, one would be nearer, and take the best line's place.
  if (limit) {
    graph.spread(kept_, [](const LinkGraph::Vertex& parent, Score child) {
      return backed_up(child) == parent.value.score();
    });
  }
  graph.spread(kept_, [most = limit.value_or(kMate)](const LinkGraph::Vertex&, Score child) {
    return std::abs(child) <= most;
  });
  if (limit) find_cuts(comm, graph, *limit);

  for (BlockIndex block = 0; block < graph.size(); ++block) {
    dropped_blocks_ += kept_[block] ? 0 : 1;
    dropped_records_ += kept_[block] ? 0 : graph[block].move_count;
  }
  dropped_blocks_ = comm.sum(dropped_blocks_);
  dropped_records_ = comm.sum(dropped_records_);
}

void Pruning::find_cuts(const Comm& comm, const LinkGraph& graph, int limit) {
  const Layout layout = share_.manifest().settings.layout;
  Inquiry<std::uint32_t, bool> inquiry{comm, graph.numbers()};
  BlockIndex next = 0;
  do {
    for (; next < graph.size() && !inquiry.is_full(); ++next) {
      if (!kept_[next]) continue;
      std::uint32_t number = graph[next].first_link;
      for (const Record link : graph.links(graph[next])) {
        if (std::abs(Layout::score(link)) > limit) inquiry.ask(layout.first_child(link), number);
        ++number;
      }
    }
  } while (inquiry.settle(
      next < graph.size(), [](BlockIndex) {},
      [&](std::optional<BlockIndex> child, std::uint32_t) { return child && !kept_[*child]; },
      [&](std::uint32_t link, bool is_dropped) { is_cut_[link] = is_dropped; }));
}

void Pruning::load(LiveTree& tree) const {
  std::size_t next_block = 0;
  std::size_t next_link = 0;
  std::vector<BlockIndex> shortened;
  load_share(tree, share_, [&](const StoredBlock& block, std::span<Leaf> leaves) {
    const std::size_t first_link = next_link;
    next_link += std::ranges::count(leaves, Leaf::expanded());
    if (!kept_[next_block++]) {
      uncount_block(tree.tally, block, leaves);
      return false;
    }
    std::size_t link = first_link;
    while (link < next_link && !is_cut_[link]) ++link;
    if (link == next_link) return true;

    shortened.push_back(tree.shard.size());
    link = first_link;
    for (std::size_t move = 0; move < leaves.size(); ++move) {
      if (!leaves[move].is_expanded() || !is_cut_[link++]) continue;
      leaves[move] = Leaf::open(Layout::score(block.records[move]));
      tree.tally[Tally::kLinks] -= 1;  // Its score is not 0, so it was no draw.
    }
    return true;
  });
  for (const BlockIndex block : shortened) {
    tree.doubt_value(block);
    tree.doubt_cost(block);
  }
  back_up(tree);
}

}  // namespace banyan
