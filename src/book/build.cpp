// The second half of a build: buckets are merged and written.

#include <fmt/format.h>

#include <condition_variable>

#include "banyan/base/units.hpp"
#include "build_work.hpp"
#include "hdf5_book.hpp"
#include "polyglot_book.hpp"
#include "text_source.hpp"
#include "text_writers.hpp"
#include "threads.hpp"

namespace banyan {
namespace {

/// Among fewer games than this, even good moves are seldom played three times.
constexpr std::uint64_t kManyGames = 1000;
constexpr std::uint64_t kPlayingBookMinGames = 3;
constexpr std::uint64_t kLeastBytesAThread = std::uint64_t{8} << 20;

BuildOptions completed(BuildOptions options, const Path& output) {
  if (options.spill_directory.empty()) options.spill_directory = directory_of(output);
  const std::uint64_t most_threads =
      std::max<std::uint64_t>(options.memory_bytes / kLeastBytesAThread, 1);
  options.threads = static_cast<int>(std::clamp<std::uint64_t>(options.threads, 1, most_threads));
  return options;
}

}  // namespace

void note_count(Notes& notes, std::string_view what, std::uint64_t count) {
  if (count > 0) notes.push_back(fmt::format("{}: {}.", what, with_commas(count)));
}

BookBuilder::BookBuilder(const Path& output, BuildOptions options)
    : work_{std::make_unique<Work>(output, std::move(options))} {}
BookBuilder::~BookBuilder() = default;
void BookBuilder::read(std::span<const Path> inputs) { work_->read(inputs); }
void BookBuilder::add(const BookNode& node) { work_->add(node, 0); }
BuildReport BookBuilder::finish() { return work_->finish(); }

BookBuilder::Work::Work(Path output, BuildOptions options)
    : output_{std::move(output)},
      format_{format_of(output_)},
      options_{completed(std::move(options), output_)},
      gathered_{.entries = {options_.spill_directory, options_.memory_bytes / 4}} {
  if (is_compressed(output_)) {
    throw bad_input(output_.string() + ": output is not compressed",
                    "Leave out the last extension, and compress the file afterwards.");
  }
  // Better to fail now than after an hour of reading.
  require_writable_directory(directory_of(output_));
  require_writable_directory(options_.spill_directory);
}

ctg::Writer& BookBuilder::Work::ctg_writer() {
  if (!ctg_writer_) {
    ctg_writer_ = std::make_unique<ctg::Writer>(output_, options_.spill_directory,
                                                options_.memory_bytes / 4, options_.weighting);
  }
  return *ctg_writer_;
}

std::unique_ptr<BookWriter> BookBuilder::Work::open_writer() {
  switch (format_) {
    case BookFormat::kPolyglot:
      return polyglot_writer(output_, options_.weighting, polyglot_header_);
    case BookFormat::kCtg:
      ctg_writer();
      return std::move(ctg_writer_);
    case BookFormat::kHdf5: {
      std::ranges::sort(learnt_games_);
      const auto repeats = std::ranges::unique(learnt_games_);
      note_count(report_.notes,
                 "Games that several inputs have learnt, and that count once for each",
                 repeats.size());
      learnt_games_.erase(repeats.begin(), repeats.end());
      return hdf5_writer(output_, options_.spill_directory, std::move(learnt_games_));
    }
    case BookFormat::kEpd:
      return epd_writer(output_, options_.weighting);
    default:
      return lines_writer(output_, format_, options_.weighting, options_.memory_bytes / 4);
  }
}

BuildReport BookBuilder::Work::finish() {
  if (!options_.min_games) {
    const bool can_choose =
        is_for_playing() && has_only_played_games_ && finished_games_ >= kManyGames;
    options_.min_games = can_choose ? kPlayingBookMinGames : 1;
  }
  const std::unique_ptr<BookWriter> writer = open_writer();
  merge_into(*writer);
  report_.entries = writer->finish(report_.notes);
  if (options_.weighting != Weighting::kScore &&
      (format_ == BookFormat::kHdf5 || format_ == BookFormat::kCtg)) {
    report_.notes.emplace_back(
        "--weights does not change the counts that this format keeps. Give it when making a .bin.");
  }
  return report_;
}

void BookBuilder::Work::merge_into(BookWriter& writer) {
  std::atomic<std::size_t> next_bucket = 0;
  std::mutex writing;
  std::condition_variable turn_passed;
  std::size_t turn = 0;
  bool abandoned = false;
  Merger::Dropped dropped;

  const auto work = [&](int /*thread*/) {
    Merger merger{gathered_,
                  {*options_.min_games, options_.min_share, options_.first_input_wins,
                   options_.memory_bytes / 8 / options_.threads}};
    std::unique_lock lock{writing, std::defer_lock};
    for (std::size_t bucket = 0; (bucket = next_bucket++) < kBuckets; lock.unlock()) {
      merger.merge(bucket, [&](std::span<const Entry> entries) {
        if (!lock) lock.lock();
        turn_passed.wait(lock, [&] { return turn == bucket || abandoned; });
        if (!abandoned) write_positions(entries, writer);
      });
      if (abandoned) return;
      ++turn;
      turn_passed.notify_all();
      if (options_.on_progress) {
        options_.on_progress({true, static_cast<double>(turn) / kBuckets, report_.games});
      }
    }
    lock.lock();
    dropped.by_games += merger.dropped().by_games;
    dropped.by_share += merger.dropped().by_share;
  };
  run_on_threads(options_.threads, work, [&] {
    const std::lock_guard lock{writing};
    abandoned = true;
    turn_passed.notify_all();
  });
  note_count(report_.notes,
             fmt::format("Plies of the games left out by --min-games {}", *options_.min_games),
             dropped.by_games);
  note_count(report_.notes, "Plies of the games left out by --min-share", dropped.by_share);
}

void BookBuilder::Work::write_positions(std::span<const Entry> entries, BookWriter& writer) {
  std::vector<Entry> revised;
  while (!entries.empty()) {
    const auto end = std::ranges::find_if(entries, [&](const Entry& entry) {
      return entry.key != entries[0].key || entry.place != entries[0].place;
    });
    const std::span<const Entry> position{entries.begin(), end};
    entries = {end, entries.end()};
    if (!options_.revise) {
      writer.add(position);
      continue;
    }
    BookNode node = node_of(position);
    const bool was_bare = node.moves.empty();
    options_.revise(node);
    if (node.moves.empty() && !was_bare) continue;
    revised.clear();
    for_each_entry(node, [&](const Entry& entry) { revised.push_back(entry); });
    writer.add(revised);
  }
}

}  // namespace banyan
