#pragma once

#include <optional>
#include <span>
#include <vector>

#include "banyan/chess/position.hpp"
#include "banyan/tree/list_pool.hpp"
#include "banyan/tree/node.hpp"
#include "banyan/tree/record.hpp"

namespace banyan {

/// One rank's part of a growing tree: the blocks of a run of partitions.
///
/// A leaf's record is mostly constant bits, so memory keeps only its two telling bytes, and
/// `write_records` spells out the eight.
class Shard {
 public:
  explicit Shard(PartitionRange partitions);

  [[nodiscard]] PartitionRange partitions() const { return partitions_; }
  [[nodiscard]] BlockIndex size() const { return static_cast<BlockIndex>(nodes_.size()); }
  [[nodiscard]] std::uint32_t records_in(Partition partition) const {
    return used_[partition - partitions_.first];
  }
  /// Blocks and links have 32-bit numbers on their rank, which takes about 100 GB to use up.
  [[nodiscard]] bool is_near_index_limits() const {
    constexpr std::size_t kLimit = std::size_t{3} << 30;
    return std::max({nodes_.size(), links_.size(), parents_.size()}) > kLimit;
  }

  [[nodiscard]] Node& node(BlockIndex index) { return nodes_[index]; }
  [[nodiscard]] const Node& node(BlockIndex index) const { return nodes_[index]; }
  [[nodiscard]] const Block& block(BlockIndex index) const { return blocks_[index]; }
  [[nodiscard]] std::span<Link> links(const Node& node) {
    return {links_.at(node.links), node.link_count};
  }
  [[nodiscard]] std::span<const Link> links(const Node& node) const {
    return {links_.at(node.links), node.link_count};
  }
  [[nodiscard]] std::span<const Parent> parents(const Node& node) const {
    return {parents_.at(node.parents), node.parent_count};
  }
  /// One for each move; Leaf::expanded() where the move has a link.
  [[nodiscard]] std::span<const Leaf> leaves(const Block& block) const {
    return {&leaves_[block.first_leaf], block.move_count};
  }
  void write_records(BlockIndex index, Layout layout, std::span<Record> records) const;

  [[nodiscard]] const KeyIndex& index() const { return index_; }
  [[nodiscard]] std::optional<BlockIndex> find(const PackedPosition& position, Key key) const;
  [[nodiscard]] std::optional<BlockIndex> find(const Position& position) const {
    return find(pack(position), key_of(position));
  }

  /// Adds a block at the end of its partition. It is found only after `index_new_blocks`.
  BlockIndex add_block(const PackedPosition& position, Key key, Color side,
                       std::span<const Leaf> leaves, std::uint8_t evaluator);
  void index_new_blocks();
  /// Takes from `fresh`, which has a leaf for each move, those that stand where estimates do.
  void replace_estimates(BlockIndex index, std::span<const Leaf> fresh, std::uint8_t evaluator);
  /// Puts a link in the place of a leaf, and returns its slot.
  std::uint8_t add_link(BlockIndex parent, const Link& link);
  void add_parent(BlockIndex child, const Parent& parent);
  /// Gives a new block all of its lists at once, for the caller to fill.
  void make_lists(BlockIndex index, std::uint8_t links, std::uint16_t parents);
  void set_parent(const Node& node, std::uint16_t place, const Parent& parent) {
    parents_.at(node.parents)[place] = parent;
  }
  /// The link by which `move` of some parent would lead to this block.
  [[nodiscard]] Link link_to(BlockIndex child, int move) const;

 private:
  void summarise_leaves(BlockIndex index);

  PartitionRange partitions_;
  std::vector<std::uint32_t> used_;
  HugeVector<Node> nodes_;
  HugeVector<Block> blocks_;
  HugeVector<Leaf> leaves_;
  ListPool<Link> links_;
  ListPool<Parent> parents_;
  KeyIndex index_;
  BlockIndex indexed_ = 0;
};

}  // namespace banyan
