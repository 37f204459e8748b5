#include "banyan/tree/shard.hpp"

#include <algorithm>
#include <utility>

namespace banyan {
namespace {

/// The record of each leaf, by its two bytes. Looking one up costs a fraction of working it out.
class LeafRecords {
 public:
  explicit LeafRecords(Layout layout) {
    for (std::size_t bytes = 0; bytes < records_.size(); ++bytes) {
      records_[bytes] = layout.leaf(std::bit_cast<Leaf>(static_cast<std::uint16_t>(bytes)));
    }
  }
  Record operator[](Leaf leaf) const { return records_[std::bit_cast<std::uint16_t>(leaf)]; }

 private:
  std::array<Record, 1 << 16> records_;
};

const LeafRecords& leaf_records(Layout layout) {
  if (layout == Layout::wide()) {
    static const LeafRecords kWide{layout};
    return kWide;
  }
  static const LeafRecords kNarrow{layout};
  return kNarrow;
}

}  // namespace

Shard::Shard(PartitionRange partitions) : partitions_{partitions}, used_(partitions.size()) {}

void Shard::write_records(BlockIndex index, Layout layout, std::span<Record> records) const {
  std::ranges::transform(leaves(blocks_[index]), records.begin(),
                         [&table = leaf_records(layout)](Leaf leaf) { return table[leaf]; });
  for (const Link& link : links(nodes_[index])) {
    records[link.move] =
        layout.link(link.value.score(), link.move_count, {link.partition, link.offset});
  }
}

std::optional<BlockIndex> Shard::find(const PackedPosition& position, Key key) const {
  std::optional<BlockIndex> found;
  index_.for_each_candidate(key, [&](BlockIndex candidate) {
    if (blocks_[candidate].position == position) found = candidate;
  });
  return found;
}

BlockIndex Shard::add_block(const PackedPosition& position, Key key, Color side,
                            std::span<const Leaf> leaves, std::uint8_t evaluator) {
  const BlockIndex index = size();
  if (index == std::numeric_limits<BlockIndex>::max()) throw std::bad_alloc{};
  std::uint32_t& used = used_[partition_of(key) - partitions_.first];
  blocks_.push_back({.position = position,
                     .key = key,
                     .first_leaf = leaves_.size(),
                     .offset = used,
                     .move_count = static_cast<std::uint8_t>(leaves.size()),
                     .evaluator = evaluator});
  used += leaves.size();
  std::ranges::copy(leaves, leaves_.extend(leaves.size()).begin());
  nodes_.push_back({.side = side});
  summarise_leaves(index);
  return index;
}

void Shard::index_new_blocks() {
  if (!index_.has_room_for(size())) {
    index_.reset(size());
    indexed_ = 0;
  }
  constexpr BlockIndex kLead = 24;
  for (; indexed_ < size(); ++indexed_) {
    if (size() - indexed_ > kLead) {
      index_.prefetch_filter(blocks_[indexed_ + kLead].key);
      index_.prefetch_slot(blocks_[indexed_ + kLead].key);
    }
    index_.insert(blocks_[indexed_].key, indexed_);
  }
}

void Shard::replace_estimates(BlockIndex index, std::span<const Leaf> fresh,
                              std::uint8_t evaluator) {
  blocks_[index].evaluator = evaluator;
  for (std::size_t move = 0; move < fresh.size(); ++move) {
    Leaf& leaf = leaves_[blocks_[index].first_leaf + move];
    if (leaf.is_estimate()) leaf = fresh[move];
  }
  summarise_leaves(index);
}

std::uint8_t Shard::add_link(BlockIndex parent, const Link& link) {
  Node& node = nodes_[parent];
  node.links = links_.append(node.links, node.link_count, link);
  const Leaf replaced =
      std::exchange(leaves_[blocks_[parent].first_leaf + link.move], Leaf::expanded());
  if (!replaced.is_expanded() && replaced.score() <= node.best_open) summarise_leaves(parent);
  return node.link_count++;
}

void Shard::add_parent(BlockIndex child, const Parent& parent) {
  Node& node = nodes_[child];
  node.parents = parents_.append(node.parents, node.parent_count++, parent);
}

void Shard::make_lists(BlockIndex index, std::uint8_t links, std::uint16_t parents) {
  Node& node = nodes_[index];
  node.links = links_.allocate(links);
  node.link_count = links;
  node.parents = parents_.allocate(parents);
  node.parent_count = parents;
}

Link Shard::link_to(BlockIndex child, int move) const {
  const Block& block = blocks_[child];
  return {.value = nodes_[child].value,
          .cost = nodes_[child].cost,
          .child = child,
          .offset = block.offset,
          .partition = partition_of(block.key),
          .move_count = block.move_count,
          .move = static_cast<std::uint8_t>(move)};
}

void Shard::summarise_leaves(BlockIndex index) {
  Score best_leaf = Node::kNoLeaf;
  Score best_open = Node::kNoLeaf;
  for (const Leaf& leaf : leaves(blocks_[index])) {
    best_leaf = std::min(best_leaf, leaf.is_expanded() ? Node::kNoLeaf : leaf.score());
    best_open = std::min(best_open, leaf.is_open() ? leaf.score() : Node::kNoLeaf);
  }
  nodes_[index].best_leaf = best_leaf;
  nodes_[index].best_open = best_open;
}

}  // namespace banyan
