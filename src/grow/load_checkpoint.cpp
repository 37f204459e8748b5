#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "banyan/chess/packed_key.hpp"
#include "banyan/grow/checkpoint.hpp"
#include "banyan/grow/inquiry.hpp"
#include "banyan/store/record_scan.hpp"

namespace banyan {
namespace {

/// A node's note while the links are rebuilt, which saves each a cache miss on the block.
struct Adopting {
  std::uint16_t parents_found;
  std::uint16_t move_count;
};

/// Its links get their address in the checkpoint and their score, and no more yet.
void load_block(Shard& shard, const StoredBlock& block, Layout layout) {
  std::array<Score, 256> scores;
  std::array<std::uint16_t, 256> others;
  const auto not_open = scan_records(layout, block.records, scores.data(), others.data());
  std::array<Leaf, 256> leaves;
  std::transform(scores.begin(), scores.begin() + block.records.size(), leaves.begin(), Leaf::open);
  std::uint8_t link_count = 0;
  for (const auto move : not_open) {
    leaves[move] = layout.as_leaf(block.records[move]);
    if (leaves[move].is_expanded()) others[link_count++] = move;
  }

  const BlockEntry& entry = *block.entry;
  const BlockIndex index =
      shard.add_block(entry.position, key_of_packed(entry.position), side_to_move(entry.position),
                      std::span{leaves}.first(entry.move_count), entry.evaluator);
  shard.make_lists(index, link_count, entry.parents);
  Node& node = shard.node(index);
  node.value = entry.value();
  node.cost = entry.cost;
  node.note = std::bit_cast<std::uint32_t>(Adopting{0, entry.move_count});
  for (std::size_t slot = 0; Link & link : shard.links(node)) {
    const Record record = block.records[others[slot]];
    const Address child = layout.first_child(record);
    link = {.value = Value{Layout::score(record)},
            .offset = child.offset,
            .partition = child.partition,
            .move = static_cast<std::uint8_t>(others[slot++])};
  }
}

/// Collective. A checkpoint stores each link once, in its record. This rebuilds both of its ends in
/// memory, and returns how many do not fit the block that they lead to.
std::uint64_t relink(LiveTree& tree, const BlockNumbers& numbers, std::uint64_t parents_left) {
  struct Child {
    Value value;
    Cost cost;
    BlockIndex block;
    std::uint16_t move_count;
  };
  Shard& shard = tree.shard;
  std::uint64_t broken = 0;
  const auto adopt = [&](std::optional<BlockIndex> child, const Parent& parent) {
    if (!child) return Child{};
    Node& node = shard.node(*child);
    auto adopting = std::bit_cast<Adopting>(node.note);
    if (adopting.parents_found == node.parent_count) return Child{};
    shard.set_parent(node, adopting.parents_found++, parent);
    node.note = std::bit_cast<std::uint32_t>(adopting);
    --parents_left;
    return Child{node.value, node.cost, *child, adopting.move_count};
  };
  const auto complete = [&](const Parent& parent, const Child& child) {
    Link& link = shard.links(shard.node(parent.block))[parent.slot];
    if (child.move_count == 0 || child.value.score() != link.value.score()) ++broken;
    link.value = child.value;
    link.cost = child.cost;
    link.child = child.block;
    link.move_count = static_cast<std::uint8_t>(child.move_count);
  };

  Inquiry<Parent, Child> inquiry{tree.comm, numbers};
  BlockIndex next = 0;
  do {
    for (; next < shard.size() && !inquiry.is_full(); ++next) {
      std::uint8_t slot = 0;
      for (const Link& link : shard.links(shard.node(next))) {
        inquiry.ask({link.partition, link.offset}, {next, tree.comm.rank(), slot++});
      }
    }
  } while (inquiry.settle(
      next < shard.size(), [&](BlockIndex child) { prefetch(&shard.node(child)); }, adopt,
      complete));
  // A broken link also leaves a parent missing, which is no second fault.
  return tree.comm.any(broken > 0) ? broken : parents_left;
}

}  // namespace

void require_no_broken_links(const Comm& comm, const TreeView& share, std::uint64_t own_broken) {
  if (const std::uint64_t broken = comm.sum(own_broken)) {
    throw SharedError{damage(share.file_of(share.partitions().first).path().parent_path(),
                             fmt::format("{} links lead to no block, or a wrong one", broken))};
  }
}

void load_checkpoint(LiveTree& tree, const TreeDirectory& directory, const Manifest& manifest) {
  if (tree.comm.is_leader()) tree.tally = manifest.tally;
  std::optional<TreeView> share;
  BlockNumbers numbers{tree.shard.partitions()};
  std::uint64_t parents = 0;
  tree.comm.together([&] {
    share.emplace(directory.checkpoint(manifest.number), manifest, tree.shard.partitions());
    share->for_each_block([&](Partition partition, const StoredBlock& block) {
      numbers.add({partition, block.entry->offset});
      load_block(tree.shard, block, manifest.settings.layout);
      parents += block.entry->parents;
    });
  });
  require_no_broken_links(tree.comm, *share, relink(tree, numbers, parents));
  tree.shard.index_new_blocks();
}

}  // namespace banyan
