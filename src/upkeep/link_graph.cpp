#include "banyan/upkeep/link_graph.hpp"

#include <limits>

#include "banyan/cluster/mail.hpp"
#include "banyan/store/record_scan.hpp"
#include "banyan/upkeep/census.hpp"

namespace banyan {
namespace {

/// Hands out the waiting blocks in circles, by rising number, so that each lies near the last.
class Sweep {
 public:
  explicit Sweep(BlockIndex blocks) : words_(blocks / 64 + 1) {}

  [[nodiscard]] bool empty() const { return count_ == 0; }
  /// It must not be waiting already.
  void add(BlockIndex block) {
    words_[block / 64] |= std::uint64_t{1} << block % 64;
    ++count_;
  }
  /// About that many, or all.
  std::span<const BlockIndex> take(std::size_t wanted) {
    taken_.clear();
    while (taken_.size() < std::min(wanted, count_)) {
      for (auto& word = words_[next_]; word != 0; word &= word - 1) {
        taken_.push_back(next_ * 64 + std::countr_zero(word));
      }
      if (++next_ == words_.size()) next_ = 0;
    }
    count_ -= taken_.size();
    return taken_;
  }

 private:
  std::vector<std::uint64_t> words_;
  std::vector<BlockIndex> taken_;
  std::size_t count_ = 0;
  BlockIndex next_ = 0;
};

}  // namespace

LinkGraph::LinkGraph(const Comm& comm, const TreeView& share)
    : comm_{comm},
      share_{share},
      layout_{share.manifest().settings.layout},
      numbers_{share.partitions()} {
  comm.together([&] {
    share.for_each_block([&](Partition number, const StoredBlock& block) { add(number, block); });
  });
}

std::uint32_t LinkGraph::fingerprint(const PackedPosition& position) {
  return scramble(scramble(scramble(position.words[0]) + position.words[1]) + position.words[2]);
}

void LinkGraph::add(Partition partition, const StoredBlock& block) {
  if (std::max(links_.size(), vertices_.size()) >= std::numeric_limits<BlockIndex>::max()) {
    throw Error{Fault::kMachine, "a rank's share of the tree has over 4 billion links",
                "Use more ranks or threads."};
  }
  const std::size_t first_link = links_.size();
  std::array<Score, 256> scores;
  std::array<std::uint16_t, 256> others;
  for (const auto move : scan_records(layout_, block.records, scores.data(), others.data())) {
    if (layout_.is_leaf(block.records[move])) continue;
    links_.push_back(block.records[move]);
    moves_.push_back(move);
  }
  const BlockEntry& entry = *block.entry;
  numbers_.add({partition, entry.offset});
  vertices_.push_back({.value = entry.value(),
                       .cost = entry.cost,
                       .first_link = static_cast<std::uint32_t>(first_link),
                       .fingerprint = fingerprint(entry.position),
                       .partition = partition,
                       .parents = entry.parents,
                       .move_count = entry.move_count,
                       .link_count = static_cast<std::uint8_t>(links_.size() - first_link),
                       .side = side_to_move(entry.position)});
}

std::optional<BlockIndex> LinkGraph::find(const Position& position) const {
  const Partition partition = partition_of(key_of(position));
  if (owner_of(partition, comm_.size()) != comm_.rank()) return std::nullopt;
  const auto block = share_.find(position);
  return block ? numbers_.find({partition, block->entry->offset}) : std::nullopt;
}

LinkGraph::Marks LinkGraph::mark(std::span<const Position> positions) const {
  Marks marks(size());
  for (const Position& position : positions) {
    if (const auto block = find(position)) marks[*block] = true;
  }
  return marks;
}

void LinkGraph::spread(Marks& marks, const Follow& follow) const {
  constexpr std::size_t kBlocksAtOnce = 1 << 13;
  Sweep waiting{size()};
  for (BlockIndex block = 0; block < size(); ++block) {
    if (marks[block]) waiting.add(block);
  }
  Mail<Address> mail{comm_};
  const auto post = [&](std::size_t most) {
    for_each_ahead(
        waiting.take(most), [&](BlockIndex block) { prefetch(&vertices_[block]); },
        [&](BlockIndex block) { prefetch(links(vertices_[block]).data()); },
        [&](BlockIndex block) {
          for (const Record link : links(vertices_[block])) {
            if (!follow(vertices_[block], Layout::score(link))) continue;
            const Address child = layout_.first_child(link);
            mail.post(owner_of(child.partition, comm_.size()), child);
          }
        });
    return !waiting.empty();
  };
  const auto receive = [&] {
    numbers_.find_each(
        mail.inbox(), std::identity{}, [](BlockIndex) {},
        [&](Address, std::optional<BlockIndex> block) {
          if (!block || marks[*block]) return;
          marks[*block] = true;
          waiting.add(*block);
        });
  };
  while (mail.deliver(post(kBlocksAtOnce))) mail.receive_and_relay(receive, post);
}

}  // namespace banyan
