#include "banyan/upkeep/deep_check.hpp"

#include <fmt/format.h>

#include <utility>

#include "banyan/chess/notation.hpp"
#include "banyan/grow/inquiry.hpp"
#include "banyan/store/record_scan.hpp"
#include "banyan/upkeep/link_graph.hpp"

namespace banyan {
namespace {

bool is_possible_leaf(Layout layout, Record record) {
  const Leaf leaf = layout.as_leaf(record);
  const bool is_draw = leaf.kind() == LeafKind::kStalemate || leaf.kind() == LeafKind::kMaterial ||
                       leaf.kind() == LeafKind::kTablebaseDraw;
  return layout.leaf(leaf) == record && (leaf.score() == 0) == is_draw &&
         std::abs(leaf.score()) <= kMate;
}

class DeepCheck {
 public:
  DeepCheck(const Comm& comm, const TreeView& share, Problems& problems)
      : share_{share},
        problems_{problems},
        layout_{share.manifest().settings.layout},
        graph_{comm, share},
        inquiry_{comm, graph_.numbers()} {}

  void run() {
    share_.for_each_block([&](Partition partition, const StoredBlock& block) {
      examine(partition, block);
      if (inquiry_.is_full() || blocks_.size() == kBlocksAtOnce) settle(true);
    });
    while (settle(false)) continue;
    check_parents();
  }

 private:
  static constexpr std::size_t kBlocksAtOnce = 1 << 16;

  struct WaitingBlock {
    const BlockEntry* entry;
    Partition partition;
    Value lowest_leaf;
    Score lowest_open;
    std::size_t end_link;
  };
  struct WaitingLink {
    Record record;
    std::uint32_t fingerprint;
    std::optional<Move> move;  ///< Unknown in a flawed block.
    LinkGraph::Vertex child;   ///< Without moves, if no block starts there.
  };

  void examine(Partition partition, const StoredBlock& block) {
    const ExaminedBlock examined{share_.manifest(), partition, block};
    if (!examined.flaw.empty()) {
      problems_.add(share_, partition, block.entry, std::string{examined.flaw});
    }
    for (const auto i : examined.linked()) {
      const Record record = block.records[i];
      inquiry_.ask(layout_.first_child(record), static_cast<std::uint32_t>(links_.size()));
      WaitingLink& link = links_.emplace_back();
      link.record = record;
      if (!examined.flaw.empty()) continue;
      link.move = examined.moves[i];
      link.fingerprint = LinkGraph::fingerprint(pack(examined.position->after(*link.move)));
    }
    blocks_.push_back(
        {block.entry, partition, Value{examined.lowest_leaf}, examined.lowest_open, links_.size()});
  }

  bool settle(bool more) {
    const bool goes_on = inquiry_.settle(
        more, [&](BlockIndex block) { prefetch_all(std::span{&graph_[block], 1}); },
        [&](std::optional<BlockIndex> block, std::uint32_t /*ticket*/) {
          if (!block) return LinkGraph::Vertex{};
          graph_[*block].parents -= 1;  // Each link takes one, so that none should be left.
          return graph_[*block];
        },
        [&](std::uint32_t link, const LinkGraph::Vertex& child) { links_[link].child = child; });
    std::size_t first = 0;
    for (const WaitingBlock& block : blocks_) {
      check_value(block, std::span{links_}.subspan(first, block.end_link - first));
      first = block.end_link;
    }
    blocks_.clear();
    links_.clear();
    return goes_on;
  }

  [[nodiscard]] const char* flaw_of(const WaitingLink& link) const {
    const LinkGraph::Vertex& child = link.child;
    if (child.move_count == 0) return "lands where no block starts";
    if (link.move && child.fingerprint != link.fingerprint) return "leads to another position";
    if (layout_.count(link.record) != layout_.count_field(child.move_count)) {
      return "has the wrong move count";
    }
    const Record expected =
        layout_.link(child.value.score(), child.move_count, layout_.first_child(link.record));
    return link.record != expected ? "has another score than its block" : nullptr;
  }

  void check_value(const WaitingBlock& block, std::span<const WaitingLink> links) {
    const auto report = [&](std::string cause) {
      problems_.add(share_, block.partition, block.entry, std::move(cause));
    };
    Value lowest = block.lowest_leaf;
    for (const WaitingLink& link : links) {
      if (const char* flaw = flaw_of(link)) {
        const bool chess960 = share_.manifest().settings.chess960;
        return report(fmt::format("the link of {} {}",
                                  link.move ? to_uci(*link.move, chess960) : "a move", flaw));
      }
      lowest = std::min(lowest, link.child.value);
    }
    const Value best = lowest.backed_up();
    if (best.score() == block.entry->score && best.distance() == block.entry->distance) {
      return check_cost(block, links);
    }
    report(fmt::format("it scores {} at distance {}, but its best move gives {} at distance {}",
                       block.entry->score, block.entry->distance, best.score(), best.distance()));
  }

  void check_cost(const WaitingBlock& block, std::span<const WaitingLink> links) {
    const Steering& steering = share_.manifest().settings;
    const Node node{.value = block.entry->value(),
                    .best_open = block.lowest_open,
                    .side = side_to_move(block.entry->position)};
    Cost cheapest = cost_of_own_leaves(steering, node);
    for (const WaitingLink& link : links) {
      cheapest = std::min(
          cheapest,
          cost_through(steering, node, {.value = link.child.value, .cost = link.child.cost}));
    }
    if (cheapest == block.entry->cost) return;
    problems_.add(
        share_, block.partition, block.entry,
        fmt::format("its cheapest leaf costs {} instead of {}", cheapest, block.entry->cost));
  }

  void check_parents() {
    LinkGraph::Marks reached = graph_.mark(share_.manifest().roots);
    graph_.spread(reached, [](const LinkGraph::Vertex&, Score) { return true; });
    BlockIndex next = 0;
    while (next < graph_.size() && reached[next] && graph_[next].parents == 0) ++next;
    if (next == graph_.size()) return;
    // Only the files have the positions to name.
    next = 0;
    share_.for_each_block([&](Partition partition, const StoredBlock& block) {
      const auto links = static_cast<std::uint16_t>(block.entry->parents - graph_[next].parents);
      if (links != block.entry->parents) {
        problems_.add(
            share_, partition, block.entry,
            fmt::format("{} links lead to it instead of {}", links, block.entry->parents));
      }
      if (!reached[next++]) problems_.add(share_, partition, block.entry, "no root reaches it");
    });
  }

  const TreeView& share_;
  Problems& problems_;
  Layout layout_;
  LinkGraph graph_;
  Inquiry<std::uint32_t, LinkGraph::Vertex> inquiry_;
  std::vector<WaitingBlock> blocks_;
  std::vector<WaitingLink> links_;
};

}  // namespace

ExaminedBlock::ExaminedBlock(const Manifest& manifest, Partition partition,
                             const StoredBlock& block)
    : position{unpack_checked(block.entry->position)} {
  const bool are_possible = read_records(manifest.settings.layout, block.records);
  if (!position || partition_of(key_of(*position)) != partition) {
    flaw = position ? "it belongs in another partition" : "a block holds no legal position";
    position.reset();
    return;
  }
  moves = legal_moves(*position);
  if (moves.empty() || moves.size() != block.records.size()) {
    flaw = "its records are not one for each legal move";
  } else if (!are_possible) {
    flaw = "it holds an impossible leaf";
  } else if (block.entry->evaluator >= manifest.evaluators.size()) {
    flaw = "it names an evaluator that the tree does not have";
  }
}

bool ExaminedBlock::read_records(Layout layout, std::span<const Record> records) {
  std::array<Score, 256> open_scores;
  const auto others = scan_records(layout, records, open_scores.data(), linked_.data());
  bool are_possible = true;
  for (const auto move : others) {
    const Score score = std::exchange(open_scores[move], Node::kNoLeaf);
    if (layout.is_leaf(records[move])) {
      are_possible &= is_possible_leaf(layout, records[move]);
      lowest_leaf = std::min(lowest_leaf, score);
    } else {
      linked_[link_count_++] = move;
    }
  }
  Score lowest = Node::kNoLeaf;
  std::uint16_t in_range = 0;
  for (const Score& score : std::span{open_scores}.first(records.size())) {
    lowest = std::min(lowest, score);
    in_range += int{score != 0} & int{score >= -kMate} & int{score <= kMate};
  }
  lowest_open = lowest;
  lowest_leaf = std::min(lowest_leaf, lowest);
  return are_possible && in_range + others.size() == records.size();
}

void check_deeply(const Comm& comm, const TreeView& share, Problems& problems) {
  DeepCheck{comm, share, problems}.run();
}

}  // namespace banyan
