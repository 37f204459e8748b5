#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "banyan/base/prefetch.hpp"
#include "banyan/chess/movegen.hpp"
#include "banyan/cluster/mail.hpp"
#include "banyan/grow/checkpoint.hpp"
#include "banyan/store/tree_view.hpp"

namespace banyan {
namespace {

void load_block(Shard& shard, const StoredBlock& block, Layout layout) {
  std::array<Leaf, 256> leaves;
  std::ranges::transform(block.records, leaves.begin(),
                         [layout](Record record) { return layout.as_leaf(record); });
  const BlockEntry& entry = *block.entry;
  const Position position = unpack(entry.position);
  Node& node =
      shard.node(shard.add_block(entry.position, key_of(position), position.side_to_move(),
                                 std::span{leaves}.first(entry.move_count), entry.evaluator));
  node.value = entry.value();
  node.cost = entry.cost;
}

void load_blocks(Shard& shard, const TreeView& view) {
  std::vector<std::uint64_t> by_offset;
  view.for_each_partition([&](Partition number, const StoredPartition& partition) {
    by_offset.clear();
    for (const BlockEntry& entry : partition.blocks) {
      by_offset.push_back(std::uint64_t{entry.offset} << 32 | by_offset.size());
    }
    std::ranges::sort(by_offset);
    for (const std::uint64_t place : by_offset) {
      const BlockEntry& entry = partition.blocks[static_cast<std::uint32_t>(place)];
      if (entry.offset != shard.records_in(number)) {
        throw damage(view.file_of(number).path(),
                     fmt::format("partition {}: no block starts at record {}", number,
                                 shard.records_in(number)));
      }
      load_block(shard, partition.block(entry), view.manifest().settings.layout);
    }
  });
  shard.index_new_blocks();
}

/// A checkpoint stores each link once, in its record. This rebuilds both of its ends in memory.
class Relinker {
 public:
  explicit Relinker(LiveTree& tree)
      : tree_{tree}, shard_{tree.shard}, questions_{tree.comm}, answers_{tree.comm} {}

  /// Collective. Returns how many of this rank's blocks were asked for in vain.
  std::uint64_t run() {
    constexpr std::size_t kQuestionsAtOnce = 1 << 14;
    for (BlockIndex next = 0;;) {
      for (std::size_t asked = 0; asked < kQuestionsAtOnce && next < shard_.size(); ++next) {
        ask_for_children(next);
        asked += shard_.node(next).link_count;
      }
      if (!questions_.deliver(next < shard_.size())) return missing_;
      answer_questions();
      answers_.deliver();
      for (const Answer& answer : answers_.inbox()) {
        Link& link = shard_.links(shard_.node(answer.parent))[answer.slot];
        const std::uint8_t move = link.move;
        link = answer.link;
        link.move = move;
      }
    }
  }

 private:
  struct Question {
    PackedPosition position;
    Key key;
    Parent parent;
  };
  struct Answer {
    Link link;
    BlockIndex parent;
    std::uint8_t slot;
  };

  void ask_for_children(BlockIndex parent) {
    const Block& block = shard_.block(parent);
    const std::span<const Leaf> leaves = shard_.leaves(block);
    if (std::ranges::count(leaves, Leaf::expanded()) == 0) return;
    const Position position = unpack(block.position);
    const MoveList moves = legal_moves(position);
    for (std::size_t i = 0; i < leaves.size(); ++i) {
      if (!leaves[i].is_expanded()) continue;
      const std::uint8_t slot = shard_.add_link(parent, {.move = static_cast<std::uint8_t>(i)});
      const Key key = key_after(position, block.key, moves[i]);
      questions_.post(tree_.owner(key),
                      {pack(position.after(moves[i])), key, {parent, tree_.comm.rank(), slot}});
    }
  }

  void answer_questions() {
    const KeyIndex& index = shard_.index();
    for_each_ahead(
        questions_.inbox(), [&](const Question& question) { index.prefetch_slot(question.key); },
        [&](const Question& question) {
          index.for_each_candidate(question.key, [&](BlockIndex block) {
            prefetch_all(std::span{&shard_.block(block), 1});
            prefetch(&shard_.node(block));
          });
        },
        [&](const Question& question) {
          const auto child = shard_.find(question.position, question.key);
          if (!child) {
            ++missing_;
            return;
          }
          shard_.add_parent(*child, question.parent);
          answers_.post(question.parent.rank,
                        {shard_.link_to(*child, 0), question.parent.block, question.parent.slot});
        });
  }

  LiveTree& tree_;
  Shard& shard_;
  Mail<Question> questions_;
  Mail<Answer> answers_;
  std::uint64_t missing_ = 0;
};

}  // namespace

void load_checkpoint(LiveTree& tree, const TreeDirectory& directory, const Manifest& manifest) {
  tree.comm.together([&] {
    load_blocks(tree.shard,
                TreeView{directory.checkpoint(manifest.number), manifest, tree.shard.partitions()});
  });
  if (const std::uint64_t missing = tree.comm.sum(Relinker{tree}.run())) {
    throw SharedError{damage(directory.checkpoint(manifest.number),
                             fmt::format("{} links lead to no block", missing))};
  }
  if (tree.comm.is_leader()) tree.tally = manifest.tally;
}

}  // namespace banyan
