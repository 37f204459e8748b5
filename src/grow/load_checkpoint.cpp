#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "banyan/grow/checkpoint.hpp"
#include "banyan/grow/inquiry.hpp"

namespace banyan {
namespace {

/// Its links get their address in the checkpoint and their score, and no more yet.
void load_block(Shard& shard, const StoredBlock& block, std::span<const Leaf> leaves,
                Layout layout) {
  const BlockEntry& entry = *block.entry;
  const Position position = unpack(entry.position);
  const BlockIndex index = shard.add_block(entry.position, key_of(position),
                                           position.side_to_move(), leaves, entry.evaluator);
  shard.node(index).value = entry.value();
  shard.node(index).cost = entry.cost;
  for (std::size_t move = 0; move < leaves.size(); ++move) {
    if (!leaves[move].is_expanded()) continue;
    const Address child = layout.first_child(block.records[move]);
    shard.add_link(index, {.value = Value{Layout::score(block.records[move])},
                           .offset = child.offset,
                           .partition = child.partition,
                           .move = static_cast<std::uint8_t>(move)});
  }
}

void load_blocks(Shard& shard, const TreeView& share, const EditBlock& edit,
                 BlockNumbers& numbers) {
  const Layout layout = share.manifest().settings.layout;
  share.for_each_block([&](Partition partition, const StoredBlock& block) {
    std::array<Leaf, 256> room;
    const std::span leaves{room.data(), block.records.size()};
    std::ranges::transform(block.records, leaves.begin(),
                           [layout](Record record) { return layout.as_leaf(record); });
    if (edit && !edit(block, leaves)) return;
    numbers.add({partition, block.entry->offset});
    load_block(shard, block, leaves, layout);
  });
}

/// Collective. A checkpoint stores each link once, in its record. This rebuilds both of its ends in
/// memory, and returns how many of this rank's links do not fit what they lead to.
std::uint64_t relink(LiveTree& tree, const BlockNumbers& numbers) {
  Shard& shard = tree.shard;
  std::uint64_t broken = 0;
  const auto look_ahead = [&](BlockIndex child) {
    prefetch_all(std::span{&shard.block(child), 1});
    prefetch(&shard.node(child));
  };
  const auto adopt = [&](std::optional<BlockIndex> child, const Parent& parent) {
    if (!child) return Link{};
    shard.add_parent(*child, parent);
    return shard.link_to(*child, 0);
  };
  const auto complete = [&](const Parent& parent, Link answer) {
    Link& link = shard.links(shard.node(parent.block))[parent.slot];
    if (answer.move_count == 0 || answer.value.score() != link.value.score()) ++broken;
    answer.move = link.move;
    link = answer;
  };

  Inquiry<Parent, Link> inquiry{tree.comm, numbers};
  BlockIndex next = 0;
  do {
    for (; next < shard.size() && !inquiry.is_full(); ++next) {
      std::uint8_t slot = 0;
      for (const Link& link : shard.links(shard.node(next))) {
        inquiry.ask({link.partition, link.offset}, {next, tree.comm.rank(), slot++});
      }
    }
  } while (inquiry.settle(next < shard.size(), look_ahead, adopt, complete));
  return broken;
}

}  // namespace

void load_share(LiveTree& tree, const TreeView& share, const EditBlock& edit) {
  if (tree.comm.is_leader()) tree.tally = share.manifest().tally;
  BlockNumbers numbers{share.partitions()};
  tree.comm.together([&] { load_blocks(tree.shard, share, edit, numbers); });
  if (const std::uint64_t broken = tree.comm.sum(relink(tree, numbers))) {
    throw SharedError{damage(share.file_of(share.partitions().first).path().parent_path(),
                             fmt::format("{} links lead to no block, or a wrong one", broken))};
  }
}

void load_checkpoint(LiveTree& tree, const TreeDirectory& directory, const Manifest& manifest) {
  std::optional<TreeView> share;
  tree.comm.together([&] {
    share.emplace(directory.checkpoint(manifest.number), manifest, tree.shard.partitions());
  });
  load_share(tree, *share);
  tree.shard.index_new_blocks();
}

}  // namespace banyan
