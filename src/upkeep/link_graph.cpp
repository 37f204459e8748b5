#include "banyan/upkeep/link_graph.hpp"

#include <limits>

#include "banyan/cluster/mail.hpp"
#include "banyan/upkeep/census.hpp"

namespace banyan {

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
  std::array<Record, 256> found;
  std::uint8_t count = 0;
  for (const Record record : block.records) {
    found[count] = record;
    count += layout_.is_leaf(record) ? 0 : 1;
  }
  const BlockEntry& entry = *block.entry;
  numbers_.add({partition, entry.offset});
  vertices_.push_back({.value = entry.value(),
                       .first_link = static_cast<std::uint32_t>(links_.size()),
                       .fingerprint = fingerprint(entry.position),
                       .parents = entry.parents,
                       .move_count = entry.move_count,
                       .link_count = count});
  std::copy_n(found.begin(), count, links_.extend(count).begin());
}

LinkGraph::Marks LinkGraph::mark(std::span<const Position> positions) const {
  Marks marks(size());
  for (const Position& position : positions) {
    const Partition partition = partition_of(key_of(position));
    if (owner_of(partition, comm_.size()) != comm_.rank()) continue;
    if (const auto block = share_.find(position)) {
      marks[*numbers_.find({partition, block->entry->offset})] = true;
    }
  }
  return marks;
}

void LinkGraph::spread(Marks& marks, const Follow& follow) const {
  constexpr std::size_t kBlocksAtOnce = 1 << 15;
  std::vector<BlockIndex> waiting;
  for (BlockIndex block = 0; block < size(); ++block) {
    if (marks[block]) waiting.push_back(block);
  }
  Mail<Address> mail{comm_};
  while (true) {
    const auto batch = std::span{waiting}.last(std::min(waiting.size(), kBlocksAtOnce));
    for_each_ahead(
        batch, [&](BlockIndex block) { prefetch(&vertices_[block]); },
        [&](BlockIndex block) { prefetch_all(links(vertices_[block])); },
        [&](BlockIndex block) {
          for (const Record link : links(vertices_[block])) {
            if (!follow(vertices_[block], Layout::score(link))) continue;
            const Address child = layout_.first_child(link);
            mail.post(owner_of(child.partition, comm_.size()), child);
          }
        });
    waiting.resize(waiting.size() - batch.size());
    if (!mail.deliver(!waiting.empty())) return;
    for_each_ahead(
        mail.inbox(), [&](Address address) { numbers_.prefetch(address); },
        [&](Address address) {
          const auto block = numbers_.find(address);
          if (!block || marks[*block]) return;
          marks[*block] = true;
          waiting.push_back(*block);
        });
  }
}

}  // namespace banyan
