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

Analysis analysis_of(const TreeView& tree, const Position& position, const StoredBlock& block,
                     Listed listed = Listed::kAll) {
  const MoveList moves = legal_moves(position);
  if (block.records.empty() || std::cmp_not_equal(moves.size(), block.records.size())) {
    throw inconsistency(tree, position, "its block does not fit its moves");
  }
  const Layout layout = tree.manifest().settings.layout;
  const auto score_of = [](Record record) { return backed_up(Layout::score(record)); };
  Score best = score_of(block.records.front());
  for (const Record record : block.records) best = std::max(best, score_of(record));
  std::array<std::int32_t, MoveList::kCapacity> keys;  // The best move has the lowest.
  std::size_t count = 0;
  for (std::int32_t index = 0; const Record record : block.records) {
    keys[count] = 256 * -score_of(record) + index++;
    const bool is_best = score_of(record) == best, is_expanded = !layout.is_leaf(record);
    count += (listed == Listed::kAll) | is_best | is_expanded;
  }
  // Counting the keys below each takes no branch, which beats a sort at this size.
  Analysis analysis{position, std::vector<ScoredMove>(count)};
  for (const std::int32_t key : std::span{keys}.first(count)) {
    std::int32_t place = 0;
    for (std::size_t other = 0; other < count; ++other) place += keys[other] < key ? 1 : 0;
    const Record record = block.records[key & 255];
    analysis.moves[place] = {moves[key & 255], score_of(record), layout.as_leaf(record)};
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

void for_each_analysis(const TreeView& tree, const std::function<void(const Analysis&)>& visit,
                       PartitionRange partitions, Listed listed) {
  tree.for_each_partition(partitions, [&](Partition number, const StoredPartition& partition) {
    for (const BlockEntry& entry : partition.blocks) {
      const auto position = unpack_checked(entry.position);
      if (!position) {
        throw damage(tree.file_of(number).path(),
                     fmt::format("partition {}: a block holds no legal position", number));
      }
      visit(analysis_of(tree, *position, partition.block(entry), listed));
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
