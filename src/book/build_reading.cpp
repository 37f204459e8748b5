// The first half of a build: games and books go into buckets.

#include <fmt/format.h>

#include <mutex>

#include "banyan/base/units.hpp"
#include "build_work.hpp"
#include "hdf5_book.hpp"
#include "polyglot_book.hpp"
#include "text_source.hpp"
#include "threads.hpp"

namespace banyan {
namespace {

constexpr int kPlayingBookPlies = 40;

}  // namespace

void BookBuilder::Work::read(std::span<const Path> inputs) {
  std::vector<Input> games, books;
  for (const Path& path : inputs) {
    const BookFormat format = path == "-" ? options_.standard_input_format : format_of(path);
    std::error_code failure;
    if (path != "-" && !std::filesystem::exists(path, failure)) throw system_error(path, "open");
    const std::size_t source = options_.first_input_wins ? games.size() + books.size() : 0;
    (is_text(format) ? games : books).push_back({path, format, static_cast<std::uint16_t>(source)});
  }
  if (games.empty() && options_.filter.needs_games()) {
    throw bad_input("a book has no players, dates or single games to filter by",
                    "Give the games themselves, or leave that filter out.");
  }
  const auto is_pgn = [](const Input& input) { return input.format == BookFormat::kPgn; };
  has_only_played_games_ =
      !games.empty() && !options_.variations && std::ranges::all_of(games, is_pgn);
  game_plies_ = options_.plies.value_or(
      is_for_playing() && has_only_played_games_ ? kPlayingBookPlies : kAllPlies);
  has_only_played_games_ &= books.empty();

  for (const Input& book : books) read_book(book);
  if (games.empty()) return;
  read_games(games);
  check_games(games);
  note_games();
  if (!books.empty() && options_.filter.needs_games()) {
    report_.notes.emplace_back("The filters for games do not apply to the books among the inputs.");
  }
}

void BookBuilder::Work::read_games(std::span<const Input> inputs) {
  std::uint64_t total_bytes = 0;
  bool knows_size = true;
  for (const Input& input : inputs) {
    std::error_code failure;
    total_bytes += std::filesystem::file_size(input.path, failure);
    knows_size &= !failure;
  }
  for (int i = 0; i < options_.threads; ++i) {
    gathered_.sightings.emplace_back(
        options_.spill_directory, options_.memory_bytes * 3 / 8 / options_.threads, keeps_places());
  }

  std::mutex reading, reporting;
  std::optional<TextSource> source;
  std::uint64_t earlier_bytes = 0;
  // Returns the chunk's input, and how far the reading has come.
  const auto take_chunk = [&](TextChunk& chunk) -> std::pair<const Input*, std::uint64_t> {
    const std::lock_guard lock{reading};
    for (; !inputs.empty(); inputs = inputs.subspan(1)) {
      if (!source) source.emplace(inputs[0].path, inputs[0].format);
      if (source->next(chunk)) return {inputs.data(), earlier_bytes + source->bytes_read()};
      earlier_bytes += source->bytes_read();
      source.reset();
    }
    return {};
  };
  const Warn warn = [&](const std::string& text) {
    const std::lock_guard lock{reporting};
    if (options_.warn) options_.warn(text);
  };

  const auto work = [&](int thread) {
    Sightings& sightings = gathered_.sightings[thread];
    for (TextChunk chunk;;) {
      const auto taken = take_chunk(chunk);
      if (taken.first == nullptr) return;
      GameCounts counts;
      std::uint64_t filtered = 0;
      std::uint64_t finished = 0;
      const auto use = [&](const Game& game) {
        const std::array<bool, 2> sides = options_.filter.sides_of(game);
        if (sides[kWhite] || sides[kBlack]) {
          const bool keeps_nags = options_.variations || chunk.format == BookFormat::kEpd;
          sightings.add(game, sides, taken.first->source, keeps_nags);
          finished += game.result != GameResult::kUnknown ? 1 : 0;
        } else {
          ++filtered;
        }
      };
      read_chunk(chunk, {game_plies_, options_.variations}, counts, use, warn);

      const std::lock_guard lock{reporting};
      report_ += counts;
      report_.filtered += filtered;
      finished_games_ += finished;
      const double share = static_cast<double>(taken.second) / static_cast<double>(total_bytes);
      if (options_.on_progress) {
        options_.on_progress(
            {false, knows_size ? std::optional{share} : std::nullopt, report_.games});
      }
    }
  };
  run_on_threads(options_.threads, work, [&] {
    const std::lock_guard lock{reading};
    inputs = {};
  });
}

void BookBuilder::Work::check_games(std::span<const Input> inputs) const {
  const std::string where = (inputs[0].path == "-" ? "standard input" : inputs[0].path.string()) +
                            (inputs.size() > 1 ? " and the other inputs" : "");
  if (report_.games == 0) {
    throw bad_input(
        fmt::format("{}: no games{}", where, report_.skipped > 0 ? " could be read" : ""),
        "Give PGN, EPD or lines of moves, under the matching extension.");
  }
  if (report_.filtered == report_.games && !options_.filter.player.empty()) {
    throw bad_input(
        fmt::format("{}: no game of \"{}\" passes the filters", where, options_.filter.player),
        "Spell the name as the White and Black tags do.");
  }
}

void BookBuilder::Work::note_games() {
  Notes& notes = report_.notes;
  note_count(notes, "Games left out by the filters", report_.filtered);
  note_count(notes, fmt::format("Games cut at --plies {}", game_plies_), report_.cut_by_ply_limit);
  note_count(notes, "Variations passed over (--variations reads them)",
             report_.variations_passed_over);
  note_count(notes, "Lines of text outside any game", report_.stray_lines);
}

void BookBuilder::Work::read_book(const Input& input) {
  const std::unique_ptr<Book> book = open_book(input.path);
  const auto* polyglot = dynamic_cast<const PolyglotBook*>(book.get());
  const auto* chessbase = dynamic_cast<const ctg::Reader*>(book.get());
  const auto add_node = [&](const BookNode& node) { add(node, input.source); };
  const bool takes_all = !options_.filter.side && !options_.revise;
  const bool limits_games = options_.min_games > 1U || options_.min_share > 0;

  Notes notes;
  if (options_.plies) {
    notes = book->walk(*options_.plies, add_node);
  } else if (polyglot != nullptr && format_ == BookFormat::kPolyglot && takes_all) {
    if (polyglot_header_.empty()) polyglot_header_ = polyglot->header();
    polyglot->for_each_entry([&](Entry entry) {
      entry.source = input.source;
      gathered_.entries.add(entry);
    });
  } else if (chessbase != nullptr && format_ == BookFormat::kCtg && takes_all && !limits_games &&
             !options_.first_input_wins) {
    chessbase->for_each_record([&](const ctg::Record& record) { ctg_writer().copy(record); });
  } else {
    notes = book->for_each_node(add_node);
    if (chessbase != nullptr) {
      notes.emplace_back("Only a plain copy keeps CTG's position symbols and learning weights.");
    }
  }
  if (polyglot != nullptr && limits_games) {
    notes.emplace_back("A .bin counts no games, so --min-games and --min-share drop none of it.");
  }
  if (const auto* ours = dynamic_cast<const Hdf5Book*>(book.get())) {
    std::ranges::copy(ours->learnt_games(), std::back_inserter(learnt_games_));
  }
  std::ranges::copy(book->faults(), std::back_inserter(notes));
  for (const std::string& note : notes) report_.notes.push_back(input.path.string() + ": " + note);
}

void BookBuilder::Work::add(const BookNode& node, std::uint16_t source) {
  if (options_.filter.side == ~node.place.position.side_to_move()) return;
  for_each_entry(node, [&](Entry entry) {
    entry.source = source;
    if (!keeps_places()) entry.place = {};
    gathered_.entries.add(entry);
  });
}

}  // namespace banyan
