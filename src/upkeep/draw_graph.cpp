#include "banyan/upkeep/draw_graph.hpp"

#include <array>
#include <utility>

#include "banyan/chess/material.hpp"
#include "banyan/chess/movegen.hpp"
#include "banyan/chess/packed_key.hpp"
#include "banyan/store/block_numbers.hpp"

namespace banyan {
namespace {

class DrawFinder {
 public:
  DrawFinder(const Comm& comm, const TreeView& share) : comm_{comm}, share_{share} {}

  DrawGraph run() {
    comm_.together([&] { read(); });
    walk_from_roots();
    for (const Color side : {kWhite, kBlack}) disprove(side);
    add_final_draws();
    return std::move(graph_);
  }

 private:
  static constexpr std::uint32_t kNone = DrawGraph::kNone;

  struct Vertex {
    std::uint32_t first_link;
    std::uint32_t first_parent = kNone;
    std::uint32_t distance = kNone;
    std::uint32_t draw = kNone;
    std::uint8_t links = 0;
    /// How many more of its moves must be wins for a side, for the position to be one.
    std::array<std::uint8_t, 2> to_win{};
  };
  struct ParentLink {
    std::uint32_t vertex;
    std::uint32_t next;
    Rank rank;
  };
  struct Visit {
    Address child;
    std::uint32_t parent;
    std::uint32_t parents_draw;
    Rank rank;
  };
  struct FinalDraw {
    PackedPosition position;
    std::uint32_t parent;  ///< Its vertex, and once posted its draw.
    std::uint32_t distance;
    Rank rank;  ///< The owner's, and once posted the parent's.
  };

  [[nodiscard]] Rank owner(Partition partition) const { return owner_of(partition, comm_.size()); }

  void read() {
    share_.for_each_block([&](Partition partition, const StoredBlock& block) {
      numbers_.add({partition, block.entry->offset});
      read_block(block);
    });
    // Hashing gives each rank about as many parents as links, and fewer blocks.
    if (links_.size() > kNone / 2) {
      throw Error{Fault::kMachine, "one rank cannot hold so many links",
                  "Use more ranks or threads."};
    }
    for (const Position& root : share_.manifest().roots) {
      const Partition partition = partition_of(key_of(root));
      if (owner(partition) != comm_.rank()) continue;
      if (const auto block = share_.find(root)) {
        reach(*numbers_.find({partition, block->entry->offset}), 0);
      }
    }
  }

  void read_block(const StoredBlock& block) {
    const Layout layout = share_.manifest().settings.layout;
    const auto index = static_cast<std::uint32_t>(vertices_.size());
    const Position position = unpack(block.entry->position);
    const Color mover = position.side_to_move();
    Vertex vertex{.first_link = static_cast<std::uint32_t>(links_.size())};
    vertex.to_win[mover] = 1;
    vertex.to_win[~mover] = block.entry->move_count;
    if (block.entry->score == 0) {
      vertex.draw = graph_.draws.size();
      graph_.draws.push_back({material_signature(position)});
    }
    std::optional<MoveList> moves;
    for (const Record& record : block.records) {
      const Leaf leaf = layout.as_leaf(record);
      if (leaf.is_expanded()) {
        links_.push_back(layout.first_child(record));
        ++vertex.links;
        continue;
      }
      if (leaf.is_open() || leaf.score() < 0) vertex.to_win[mover] = 0;
      if (leaf.is_open() || leaf.score() > 0) {
        --vertex.to_win[~mover];
      } else if (leaf.score() == 0) {
        if (!moves) moves = legal_moves(position);
        const Position end = position.after((*moves)[&record - block.records.data()]);
        final_draws_.push_back({pack(end), index, kNone, owner(partition_of(key_of(end)))});
      }
    }
    vertices_.push_back(vertex);
  }

  void reach(std::uint32_t index, std::uint32_t distance) {
    Vertex& vertex = vertices_[index];
    if (vertex.distance != kNone) return;
    vertex.distance = distance;
    if (vertex.draw != kNone) graph_.draws[vertex.draw].distance = distance;
    frontier_.push_back(index);
  }

  /// Breadth first, which gives the distances, and tells each block of its parents.
  void walk_from_roots() {
    const auto post = [&](std::uint32_t index, Mail<Visit>& mail) {
      const Vertex& vertex = vertices_[index];
      for (const Address child : std::span{links_.data() + vertex.first_link, vertex.links}) {
        mail.post(owner(child.partition), {child, index, vertex.draw, comm_.rank()});
      }
    };
    for (std::uint32_t distance = 1; comm_.any(!frontier_.empty()); ++distance) {
      std::ranges::sort(frontier_);
      exchange_in_batches<Visit>(comm_, std::exchange(frontier_, {}), post, [&](auto visits) {
        for_each_ahead(
            visits, [&](const Visit& visit) { numbers_.prefetch(visit.child); },
            [&](const Visit& visit) {
              prefetch(vertices_.data() + numbers_.find(visit.child).value_or(0));
            },
            [&](const Visit& visit) { receive(visit, distance); });
      });
    }
    links_.clear();
  }

  void receive(const Visit& visit, std::uint32_t distance) {
    const std::uint32_t index = numbers_.find(visit.child).value();
    reach(index, distance);
    Vertex& child = vertices_[index];
    parents_.push_back({visit.parent, child.first_parent, visit.rank});
    child.first_parent = parents_.size() - 1;
    join(child.draw, visit.parents_draw, visit.rank);
  }

  void join(std::uint32_t here, std::uint32_t there, Rank rank) {
    if (here != kNone && there != kNone) graph_.edges.push_back({here, there, rank});
  }

  /// Retrograde analysis, with every open leaf a win for `side`. A draw that it wins is unproven.
  void disprove(Color side) {
    for (std::uint32_t index = 0; index < vertices_.size(); ++index) {
      if (vertices_[index].to_win[side] == 0) frontier_.push_back(index);
    }
    const auto post = [&](std::uint32_t index, Mail<std::uint32_t>& mail) {
      const Vertex& won = vertices_[index];
      if (won.draw != kNone) graph_.draws[won.draw].proven = false;
      for (std::uint32_t i = won.first_parent; i != kNone; i = parents_[i].next) {
        mail.post(parents_[i].rank, parents_[i].vertex);
      }
    };
    const auto count_wins = [&](std::span<const std::uint32_t> parents) {
      for_each_ahead(
          parents, [&](std::uint32_t index) { prefetch(&vertices_[index]); },
          [&](std::uint32_t index) {
            std::uint8_t& to_win = vertices_[index].to_win[side];
            if (to_win == 1) frontier_.push_back(index);
            if (to_win > 0) --to_win;
          });
    };
    while (comm_.any(!frontier_.empty())) {
      exchange_in_batches<std::uint32_t>(comm_, std::exchange(frontier_, {}), post, count_wins);
    }
  }

  /// Leaves have no index, so the records that stand for one final draw meet at its owner.
  void add_final_draws() {
    std::vector<FinalDraw> ends;
    exchange_in_batches<FinalDraw>(
        comm_, std::exchange(final_draws_, {}),
        [&](const FinalDraw& end, Mail<FinalDraw>& mail) {
          const Vertex& parent = vertices_[end.parent];
          if (parent.distance == kNone) return;
          mail.post(end.rank, {end.position, parent.draw, parent.distance + 1, comm_.rank()});
        },
        [&](auto inbox) { ends.insert(ends.end(), inbox.begin(), inbox.end()); });
    std::ranges::sort(ends, {},
                      [](const FinalDraw& end) { return std::tie(end.position, end.distance); });
    for (std::size_t i = 0; i < ends.size(); ++i) {
      if (i == 0 || ends[i].position != ends[i - 1].position) {
        graph_.draws.push_back({material_of_packed(ends[i].position), ends[i].distance});
      }
      join(graph_.draws.size() - 1, ends[i].parent, ends[i].rank);
    }
  }

  const Comm& comm_;
  const TreeView& share_;
  BlockNumbers numbers_{share_.partitions()};
  HugeVector<Vertex> vertices_;
  HugeVector<Address> links_;
  HugeVector<ParentLink> parents_;
  std::vector<FinalDraw> final_draws_;
  std::vector<std::uint32_t> frontier_;
  DrawGraph graph_;
};

}  // namespace

DrawGraph find_draws(const Comm& comm, const TreeView& share) {
  return DrawFinder{comm, share}.run();
}

}  // namespace banyan
