#include <atomic>
#include <set>

#include "banyan/book/verdicts.hpp"
#include "threads.hpp"
#include "tree_walk.hpp"

namespace banyan {
namespace {

class BookExport {
 public:
  BookExport(const TreeView& tree, const Path& output, const ExportLimits& limits,
             const BuildOptions& resources)
      : tree_{tree}, limits_{limits}, builder_{output, resources} {
    if (is_limited(limits)) {
      walk_within_limits();
    } else {
      scan_on_threads(std::max(resources.threads, 1));
    }
    for (const auto& [packed, passed] : pinned_) {
      const Position position = unpack(packed);
      if (walk_ && !walk_->find(position)) continue;
      Analysis analysis = analyse_linked(tree, position);
      keep_wanted_moves(analysis, limits);
      builder_.add(node_at(BookPosition{position, passed}, analysis));
    }
  }

  ExportReport finish() {
    walk_.reset();
    const BuildReport built = builder_.finish();
    report_.moves = built.entries;
    report_.notes = built.notes;
    return report_;
  }

 private:
  using Batch = std::vector<BookNode>;

  void walk_within_limits() {
    if (limits_.root) note_if_pinned(first_place(limits_));
    Batch batch;
    walk_.emplace(tree_, limits_, [&](auto, const Analysis& analysis) { add(analysis, batch); });
    hand_over(batch);
  }

  void scan_on_threads(int threads) {
    const int pieces = 16 * threads;
    std::atomic<int> next = 0;
    const auto work = [&](int /*thread*/) {
      Batch batch;
      for (int piece = 0; (piece = next++) < pieces;) {
        for_each_analysis(
            tree_, [&](const Analysis& analysis) { add(analysis, batch); },
            partitions_of(piece, pieces), Listed::kBestAndExpanded);
      }
      hand_over(batch);
    };
    run_on_threads(threads, work, [&] { next = pieces; });
  }

  [[nodiscard]] BookNode node_at(const BookPosition& place, const Analysis& analysis) const {
    BookNode node{place};
    node.moves.reserve(analysis.moves.size());
    for (const ScoredMove& move : analysis.moves) {
      node.moves.push_back(book_move_of(analysis, move, limits_.margin.value_or(0)));
    }
    return node;
  }

  void add(const Analysis& analysis, Batch& batch) {
    const BookPosition place{analysis.position};
    for (const auto& [move, score, leaf] : analysis.moves) {
      if (leaf.is_expanded() && (move.from() ^ move.to()) == 16) note_if_pinned(place.after(move));
    }
    batch.push_back(node_at(place, analysis));
    if (batch.size() == 256) hand_over(batch);
  }

  void hand_over(Batch& batch) {
    {
      const std::lock_guard lock{sharing_};
      for (const BookNode& node : batch) builder_.add(node);
      report_.positions += batch.size();
    }
    batch.clear();
  }

  /// After a double step past a pinned pawn, books know a position by another key than otherwise.
  void note_if_pinned(const BookPosition& place) {
    if (place.en_passant == place.position.en_passant()) return;
    const std::lock_guard lock{sharing_};
    pinned_.emplace(pack(place.position), place.en_passant);
  }

  const TreeView& tree_;
  const ExportLimits& limits_;
  std::optional<TreeWalk> walk_;
  std::mutex sharing_;  ///< Of the members below.
  BookBuilder builder_;
  ExportReport report_;
  std::set<std::pair<PackedPosition, Square>> pinned_;
};

}  // namespace

ExportReport export_book(const TreeView& tree, const Path& output, const ExportLimits& limits,
                         const BuildOptions& resources) {
  return BookExport{tree, output, limits, resources}.finish();
}

}  // namespace banyan
