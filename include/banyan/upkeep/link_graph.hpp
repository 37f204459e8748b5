#pragma once

#include <functional>
#include <span>
#include <vector>

#include "banyan/cluster/comm.hpp"
#include "banyan/grow/backup.hpp"
#include "banyan/store/block_numbers.hpp"
#include "banyan/store/tree_view.hpp"

namespace banyan {

/// The blocks and links of a rank's share of a checkpoint, without positions or leaves: about a
/// sixth of an opening tree's size. Both are numbered in the order of their addresses.
class LinkGraph {
 public:
  struct Vertex {
    Value value;
    Cost cost;
    std::uint32_t first_link;
    std::uint32_t fingerprint;
    Partition partition;
    std::uint16_t parents;
    std::uint8_t move_count;
    std::uint8_t link_count;
    Color side;

    /// Of its move to a position that scores `child` for the opponent.
    [[nodiscard]] Cost cost_of_move(const Steering& steering, Score child) const {
      return banyan::cost_of_move(steering, Node{.value = value, .side = side}, child);
    }
  };
  /// One for each block.
  using Marks = std::vector<bool>;
  using Follow = std::function<bool(const Vertex& parent, Score child)>;

  /// Collective.
  LinkGraph(const Comm& comm, const TreeView& share);

  [[nodiscard]] static std::uint32_t fingerprint(const PackedPosition& position);

  [[nodiscard]] BlockIndex size() const { return static_cast<BlockIndex>(vertices_.size()); }
  [[nodiscard]] const BlockNumbers& numbers() const { return numbers_; }
  [[nodiscard]] Vertex& operator[](BlockIndex block) { return vertices_[block]; }
  [[nodiscard]] const Vertex& operator[](BlockIndex block) const { return vertices_[block]; }
  [[nodiscard]] std::span<const Record> links(const Vertex& vertex) const {
    return {links_.data() + vertex.first_link, vertex.link_count};
  }
  [[nodiscard]] std::span<Record> links(const Vertex& vertex) {
    return {links_.data() + vertex.first_link, vertex.link_count};
  }
  /// The place of each link among the block's moves.
  [[nodiscard]] std::span<const std::uint8_t> linked_moves(const Vertex& vertex) const {
    return {moves_.data() + vertex.first_link, vertex.link_count};
  }

  /// Nothing unless it is stored in this share.
  [[nodiscard]] std::optional<BlockIndex> find(const Position& position) const;
  /// The blocks of those of the positions that are stored in this share.
  [[nodiscard]] Marks mark(std::span<const Position> positions) const;
  /// Collective. Also marks all that the marked blocks reach by links that `follow` accepts.
  void spread(Marks& marks, const Follow& follow) const;

 private:
  void add(Partition partition, const StoredBlock& block);

  const Comm& comm_;
  const TreeView& share_;
  Layout layout_;
  BlockNumbers numbers_;
  HugeVector<Vertex> vertices_;
  HugeVector<Record> links_;
  HugeVector<std::uint8_t> moves_;
};

}  // namespace banyan
