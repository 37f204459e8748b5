#include "banyan/upkeep/census.hpp"

#include <algorithm>
#include <array>

#include "banyan/base/prefetch.hpp"
#include "banyan/store/record_scan.hpp"

namespace banyan {
namespace {

class Counter {
 public:
  Counter(const TreeView& share, Problems& problems)
      : share_{share}, problems_{problems}, layout_{share.manifest().settings.layout} {}

  void count(Partition number, const StoredPartition& partition) {
    scan(partition.records);
    // Blocks fill a partition if every one ends where another starts, or the records end.
    std::uint64_t loose_ends = scramble(partition.records.size()) - scramble(0);
    std::uint64_t in_blocks = 0;
    bool has_empty_block = false;
    for (const BlockEntry& entry : partition.blocks) {
      loose_ends += scramble(entry.offset) - scramble(entry.offset + entry.move_count);
      in_blocks += entry.move_count;
      has_empty_block |= entry.move_count == 0;
      check_entry(number, entry, &entry == partition.blocks.data() ? nullptr : &entry - 1);
      count_scores(entry);
    }
    census_.tally[Tally::kExpanded] += partition.blocks.size();
    census_.tally[Tally::kStored] += in_blocks;
    census_.tally[Tally::kEmpty] += std::max(partition.records.size(), in_blocks) - in_blocks;
    if (loose_ends == 0 && !has_empty_block) return;
    census_.is_complete = false;
    problems_.add(share_, number, nullptr, "its blocks do not fill it end to end");
  }

  void note_damage(Partition number, const Damage& damage) {
    census_.is_complete = false;
    const PartFile& file = share_.file_of(number);
    if (file.flaw()) {
      const int parts = static_cast<int>(share_.manifest().part_sizes.size());
      if (number == partitions_of(owner_of(number, parts), parts).first) problems_.add(damage);
      return;
    }
    const BlockEntry* first_lost = nullptr;
    file.salvage(number, [&](const StoredBlock& block) {
      if (block.records.empty() && first_lost == nullptr) first_lost = block.entry;
    });
    // The problem names its partition by itself.
    const std::string& cause = damage.cause();
    problems_.add(share_, number, first_lost, cause.substr(cause.find_first_of(",:") + 2));
  }

  Census finish(const Comm& comm) {
    Tally& tally = census_.tally;
    std::uint64_t zeros = 0;
    for (const Color mover : {kWhite, kBlack}) {
      zeros += by_score_[mover][kScores / 2];
      for (int score = -kScores / 2; score < kScores / 2; ++score) {
        const std::uint64_t records = by_score_[mover][score + kScores / 2];
        if (records == 0) continue;
        const auto bins_up_to =
            std::ranges::upper_bound(Tally::kBinStarts, mover == kWhite ? -score : score) -
            Tally::kBinStarts.begin();
        if (bins_up_to > 0) tally[Tally::kHistogram + bins_up_to - 1] += records;
        census_.is_suspicious |= std::abs(score) > kMate;
      }
    }
    const bool is_suspicious = comm.any(census_.is_suspicious || zeros != tally.draws());
    census_.is_suspicious = comm.sum(link_balance_) != 0 || is_suspicious;
    census_.is_complete = !comm.any(!census_.is_complete);
    census_.digest = comm.sum(census_.digest);
    comm.sum_each(tally.counts());
    return census_;
  }

 private:
  static constexpr int kScores = 1 << 15;

  static std::uint64_t hash(Record record) { return scramble(static_cast<std::uint64_t>(record)); }

  void check_entry(Partition number, const BlockEntry& entry, const BlockEntry* before) {
    link_balance_ -=
        entry.parents * hash(layout_.link(entry.score, entry.move_count, {number, entry.offset}));
    if (entry.parents == 0 && !share_.is_root(entry.position)) {
      problems_.add(share_, number, &entry, "it has no parent and is not a root");
    }
    if (before != nullptr && before->position >= entry.position) {
      problems_.add(share_, number, &entry, "it is out of order, or stored twice");
    }
  }

  void count_scores(const BlockEntry& entry) {
    DigestInput input;
    input.position = entry.position;
    std::uint64_t* const counts = &by_score_[side_to_move(input.position)][kScores / 2];
    const auto scores = std::span{scores_}.subspan(entry.offset, entry.move_count);
    std::ranges::copy(scores, input.scores.begin());
    for (const Score score : scores) ++counts[score];
    census_.digest += input.digest(scores.size());
    fetch_ahead(sizeof entry + scores.size() * sizeof(Record));
  }

  /// Counting leaves the memory idle, so meanwhile the next partition is fetched for its checksums.
  void fetch_ahead(std::size_t bytes) {
    constexpr std::size_t kCacheLine = 64;
    const std::uintptr_t end = ahead_ + bytes;
    for (auto line = ahead_; line < end; line += kCacheLine) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the file, and is only a hint.
      prefetch(reinterpret_cast<const void*>(line));
    }
    ahead_ = end;
  }

  /// Notes every score, and counts what is not an open leaf.
  void scan(std::span<const Record> records) {
    scores_.resize(std::max(scores_.size(), records.size()));
    std::array<std::uint16_t, 1024> others;
    for (std::size_t start = 0; start < records.size(); start += others.size()) {
      const auto some = records.subspan(start, std::min(others.size(), records.size() - start));
      for (const auto place : scan_records(layout_, some, &scores_[start], others.data())) {
        count_link_or_final(some[place]);
      }
    }
    ahead_ = reinterpret_cast<std::uintptr_t>(records.data() + records.size());
  }

  void count_link_or_final(Record record) {
    Tally& tally = census_.tally;
    if (!layout_.is_leaf(record)) {
      link_balance_ += hash(record);
      tally[Tally::kLinks] += 1;
      tally[Tally::kBackedUpDraws] += Layout::score(record) == 0 ? 1 : 0;
      return;
    }
    const Leaf leaf = layout_.as_leaf(record);
    census_.is_suspicious |= layout_.leaf(leaf) != record;
    if (leaf.kind() == LeafKind::kStalemate) tally[Tally::kStalemates] += 1;
    if (leaf.kind() == LeafKind::kMaterial) tally[Tally::kMaterialDraws] += 1;
    if (leaf.kind() == LeafKind::kTablebaseDraw) tally[Tally::kTablebaseDraws] += 1;
  }

  const TreeView& share_;
  Problems& problems_;
  Layout layout_;
  Census census_;
  std::uint64_t link_balance_ = 0;
  std::vector<Score> scores_;  ///< Of the partition in hand.
  std::uintptr_t ahead_ = 0;
  /// Records, by the side that moves into them and their score.
  std::vector<std::array<std::uint64_t, kScores>> by_score_{2};
};

}  // namespace

Census take_census(const Comm& comm, const TreeView& share, Problems& problems) {
  Counter counter{share, problems};
  comm.together([&] {
    share.for_each_partition(
        [&](Partition number, const StoredPartition& stored) { counter.count(number, stored); },
        [&](Partition number, const Damage& damage) { counter.note_damage(number, damage); });
  });
  return counter.finish(comm);
}

}  // namespace banyan
