#include "banyan/store/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "banyan/chess/fen.hpp"
#include "banyan/chess/movegen.hpp"

namespace banyan {
namespace {

Error inconsistency(const TreeView& tree, const Position& position, std::string_view cause) {
  return damage(tree.file_of(partition_of(key_of(position))).path(),
                fmt::format("{}: {}", to_fen(position, tree.manifest().settings.chess960), cause));
}

StoredBlock linked_block(const TreeView& tree, const Position& position) {
  const auto block = tree.find(position);
  if (!block) throw inconsistency(tree, position, "a move links to it, but it is not stored");
  return *block;
}

Value value_of(const TreeView& tree, const Position& position, const ScoredMove& move) {
  if (!move.leaf.is_expanded()) return Value{move.leaf.score()}.backed_up();
  return linked_block(tree, position.after(move.move)).entry->value().backed_up();
}

/// Of the moves that share the best score, brings to the front one that gave the block its value.
void put_progress_first(const TreeView& tree, Analysis& analysis, Value value) {
  auto& moves = analysis.moves;
  const auto last_tied =
      std::ranges::find_if(
          moves, [&](const ScoredMove& move) { return move.score != analysis.best().score; }) -
      1;
  const auto chosen = std::find_if(moves.begin(), last_tied, [&](const ScoredMove& move) {
    return value_of(tree, analysis.position, move) == value;
  });
  std::rotate(moves.begin(), chosen, chosen + 1);
}

Analysis analysis_of(const TreeView& tree, const Position& position, const StoredBlock& block) {
  const MoveList moves = legal_moves(position);
  if (block.records.empty() || std::cmp_not_equal(moves.size(), block.records.size())) {
    throw inconsistency(tree, position, "its block does not fit its moves");
  }
  // Counting the moves that precede each takes no branch, which beats a sort at this size.
  std::array<std::int32_t, MoveList::kCapacity> merits;
  for (std::size_t i = 0; i < moves.size(); ++i) {
    merits[i] = 256 * backed_up(Layout::score(block.records[i])) - static_cast<std::int32_t>(i);
  }
  Analysis analysis{position, std::vector<ScoredMove>(moves.size())};
  for (std::size_t i = 0; i < moves.size(); ++i) {
    std::int32_t place = 0;
    for (std::size_t j = 0; j < moves.size(); ++j) place += merits[j] > merits[i] ? 1 : 0;
    const Record record = block.records[i];
    analysis.moves[place] = {moves[i], backed_up(Layout::score(record)),
                             tree.manifest().settings.layout.as_leaf(record)};
  }
  put_progress_first(tree, analysis, block.entry->value());
  return analysis;
}

}  // namespace

std::optional<Analysis> analyse(const TreeView& tree, const Position& position) {
  const auto block = tree.find(position);
  return block ? std::optional{analysis_of(tree, position, *block)} : std::nullopt;
}

Analysis analyse_linked(const TreeView& tree, const Position& position) {
  return analysis_of(tree, position, linked_block(tree, position));
}

void for_each_analysis(const TreeView& tree, const std::function<void(Analysis)>& visit,
                       PartitionRange partitions) {
  tree.for_each_partition(partitions, [&](Partition number, const StoredPartition& partition) {
    for (const BlockEntry& entry : partition.blocks) {
      const auto position = unpack_checked(entry.position);
      if (!position) {
        throw damage(tree.file_of(number).path(),
                     fmt::format("partition {}: a block holds no legal position", number));
      }
      visit(analysis_of(tree, *position, partition.block(entry)));
    }
  });
}

std::vector<Move> best_line(const TreeView& tree, const Position& from, std::size_t most_plies) {
  std::vector<Move> line;
  std::set<PackedPosition> seen;
  for (Position position = from; line.size() < most_plies && seen.insert(pack(position)).second;) {
    const auto analysis = analyse(tree, position);
    if (!analysis) break;
    line.push_back(analysis->best().move);
    position = position.after(line.back());
  }
  return line;
}

}  // namespace banyan
