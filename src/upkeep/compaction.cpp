#include "banyan/upkeep/compaction.hpp"

#include <algorithm>

#include "banyan/grow/inquiry.hpp"

namespace banyan {
namespace {

void uncount_block(Tally& tally, Layout layout, const StoredBlock& block) {
  const Color side = ~side_to_move(block.entry->position);
  tally[Tally::kExpanded] -= 1;
  tally[Tally::kStored] -= block.records.size();
  std::array<Leaf, 256> leaves;
  std::size_t count = 0;
  for (const Record record : block.records) {
    if (layout.is_leaf(record)) {
      leaves[count++] = layout.as_leaf(record);
    } else {
      tally.add_links(side, Layout::score(record), -1);
    }
  }
  tally.add_leaves(side, std::span{leaves}.first(count), -1);
}

class Compaction {
 public:
  Compaction(const Comm& comm, const TreeView& share, LinkGraph& graph,
             const LinkGraph::Marks& kept)
      : comm_{comm},
        share_{share},
        graph_{graph},
        settings_{share.manifest().settings},
        layout_{settings_.layout} {
    if (comm.is_leader()) tally_ = share.manifest().tally;
    comm.together([&] { place_blocks(kept); });
    redirect_links();
    lower_costs();
  }

  PartSummary write(const Path& file, const Manifest& manifest) {
    PartWriter writer{file, PartHeader::of(manifest, share_.partitions())};
    std::vector<BlockEntry> entries;
    std::vector<Record> records;
    share_.for_each_partition([&](Partition number, const StoredPartition& partition) {
      entries.clear();
      records.resize(std::max(records.size(), partition.records.size()));
      const auto index_of = [&](const BlockEntry& entry) {
        return graph_.numbers().find({number, entry.offset}).value();
      };
      std::size_t used = 0;
      for_each_ahead(
          partition.blocks, [&](const BlockEntry& entry) { look_ahead(index_of(entry)); },
          [&](const BlockEntry& entry) { prefetch(graph_.links(graph_[index_of(entry)]).data()); },
          [&](const BlockEntry& entry) {
            const BlockIndex block = index_of(entry);
            if (places_[block].offset == kDropped) {
              return uncount_block(tally_, layout_, partition.block(entry));
            }
            entries.push_back(copy(block, partition.block(entry), records));
            used += entry.move_count;
          });
      writer.add_partition(entries, std::span{records}.first(used));
    });
    return writer.finish();
  }

  /// Collective, after `write`.
  [[nodiscard]] Tally total() {
    comm_.sum_each(tally_.counts());
    return tally_;
  }

 private:
  static constexpr std::uint32_t kDropped = ~0U;
  static constexpr std::uint32_t kNoWay = ~0U;

  /// With all that a link asks of its child, so that it takes one cache miss.
  struct Place {
    std::uint32_t offset;
    std::uint32_t last_way;
    Score score;
    std::uint16_t parents;
  };
  /// A link from its child's side, in a chain of those to the same child.
  struct WayBack {
    BlockIndex parent;
    Cost step;
    std::uint32_t next;
    Rank rank;
  };
  struct Offer {
    BlockIndex block;
    Cost cost;
  };

  void look_ahead(BlockIndex block) const {
    prefetch(&graph_[block]);
    prefetch(&places_[block]);
  }

  void place_blocks(const LinkGraph::Marks& kept) {
    std::uint32_t offset = 0;
    for (BlockIndex block = 0; block < graph_.size(); ++block) {
      const LinkGraph::Vertex& vertex = graph_[block];
      if (block > 0 && vertex.partition != graph_[block - 1].partition) offset = 0;
      places_.push_back({kept[block] ? offset : kDropped, kNoWay, vertex.value.score(), 0});
      if (kept[block]) offset += vertex.move_count;
    }
  }

  void redirect_links() {
    struct Ticket {
      BlockIndex block;
      Cost step;
      Rank rank;
      std::uint8_t slot;
      bool can_lower;  ///< Most moves cost more by themselves than their block's cheapest leaf.
    };
    struct Answer {
      std::uint32_t offset;
      Score score;
    };
    std::uint64_t broken = 0;
    const auto adopt = [&](std::optional<BlockIndex> child, const Ticket& ticket) {
      if (!child) return Answer{kDropped, Node::kNoLeaf};
      Place& place = places_[*child];
      place.parents += 1;
      if (ticket.can_lower) {
        if (ways_.size() == kNoWay) throw std::bad_alloc{};
        ways_.push_back({ticket.block, ticket.step, place.last_way, ticket.rank});
        place.last_way = static_cast<std::uint32_t>(ways_.size() - 1);
      }
      return Answer{place.offset, place.score};
    };
    const auto redirect = [&](const Ticket& ticket, const Answer& answer) {
      Record& link = graph_.links(graph_[ticket.block])[ticket.slot];
      if (answer.score != Layout::score(link)) {
        ++broken;
      } else if (answer.offset != kDropped) {
        link = layout_.link(answer.score, layout_.count(link),
                            {layout_.first_child(link).partition, answer.offset});
      } else {
        link = layout_.leaf(Leaf::open(answer.score));
        tally_[Tally::kLinks] -= 1;  // Its score is not 0, so it was no draw.
        lower({ticket.block, ticket.step});
      }
    };

    Inquiry<Ticket, Answer> inquiry{comm_, graph_.numbers()};
    BlockIndex next = 0;
    do {
      for (; next < graph_.size() && !inquiry.is_full(); ++next) {
        if (places_[next].offset == kDropped) continue;
        const LinkGraph::Vertex& vertex = graph_[next];
        std::uint8_t slot = 0;
        for (const Record link : graph_.links(vertex)) {
          const Cost step = vertex.cost_of_move(settings_, Layout::score(link));
          inquiry.ask(layout_.first_child(link),
                      {next, step, comm_.rank(), slot++, step < vertex.cost});
        }
      }
    } while (inquiry.settle(
        next < graph_.size(),
        [&](BlockIndex child) { prefetch_all(std::span{&places_[child], 1}); }, adopt, redirect));
    require_no_broken_links(comm_, share_, broken);
  }

  void lower(const Offer& offer) {
    if (offer.cost >= graph_[offer.block].cost) return;
    graph_[offer.block].cost = offer.cost;
    lowered_.push_back(offer.block);
  }

  /// A new leaf is cheaper than anything that lay below it, so costs only fall.
  void lower_costs() {
    Mail<Offer> mail{comm_};
    const auto post = [&](std::size_t most) {
      if (lowered_.size() > most) return true;
      std::ranges::sort(lowered_);
      lowered_.erase(std::unique(lowered_.begin(), lowered_.end()), lowered_.end());
      for (const BlockIndex block : lowered_) {
        for (auto way = places_[block].last_way; way != kNoWay; way = ways_[way].next) {
          mail.post(ways_[way].rank,
                    {ways_[way].parent, add_costs(ways_[way].step, graph_[block].cost)});
        }
      }
      lowered_.clear();
      return false;
    };
    const auto receive = [&] {
      for (const Offer& offer : mail.inbox()) lower(offer);
    };
    while (mail.deliver(post(lowered_.size()))) mail.receive_and_relay(receive, post);
  }

  BlockEntry copy(BlockIndex block, const StoredBlock& stored, std::span<Record> partition) const {
    const LinkGraph::Vertex& vertex = graph_[block];
    BlockEntry entry = *stored.entry;
    entry.offset = places_[block].offset;
    entry.parents = places_[block].parents;
    entry.cost = vertex.cost;
    const auto records = partition.subspan(entry.offset, entry.move_count);
    std::ranges::copy(stored.records, records.begin());
    const Record* link = graph_.links(vertex).data();
    for (const std::uint8_t move : graph_.linked_moves(vertex)) records[move] = *link++;
    return entry;
  }

  const Comm& comm_;
  const TreeView& share_;
  LinkGraph& graph_;
  const Settings& settings_;
  Layout layout_;
  Tally tally_;
  HugeVector<Place> places_;
  HugeVector<WayBack> ways_;
  std::vector<BlockIndex> lowered_;
};

}  // namespace

void write_compacted(const Comm& comm, const TreeView& share, LinkGraph& graph,
                     const LinkGraph::Marks& kept, CheckpointDraft& draft) {
  Compaction compaction{comm, share, graph, kept};
  draft.write_parts([&](const Path& file) { return compaction.write(file, draft.manifest()); });
  draft.manifest().tally = compaction.total();
}

}  // namespace banyan
