#include "banyan/book/learn.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <map>
#include <set>

#include "hdf5_book.hpp"
#include "sightings.hpp"

namespace banyan {
namespace {

struct Lesson {
  std::uint32_t played = 0, half_points = 0;
};

/// Survives another layout, comments and added tags.
std::uint64_t fingerprint_of(const Game& game, Color side) {
  std::string text =
      fmt::format("{}{}{}", int{side}, result_text(game.result), polyglot_board_key(game.start));
  for (const char* tag : {"Event", "Site", "Date", "Round", "White", "Black", "GameStartTime"}) {
    const std::string_view value = game.tags[tag];
    text += fmt::format("\n{}", value.starts_with('?') ? "" : value);
  }
  for (const GameMove& move : game.moves) append_big_endian(text, move.move.bits(), 2);
  return XXH3_64bits(text.data(), text.size());
}

class Learner {
 public:
  Learner(const Path& path, std::string_view player) : path_{path}, book_{path}, player_{player} {
    const std::vector<std::uint64_t> learnt = book_.learnt_games();
    known_ = {learnt.begin(), learnt.end()};
  }

  void read(const Path& games, const Warn& warn) {
    repeats_.clear();
    report_ += for_each_game(
        games, {},
        [this](const Game& game) {
          if (names_player(game.tags["White"], player_)) learn_from(game, kWhite);
          if (names_player(game.tags["Black"], player_)) learn_from(game, kBlack);
        },
        warn);
  }

  LearnReport finish() {
    if (report_.learnt == 0) return report_;
    const auto writer = hdf5_writer(path_, directory_of(path_), {known_.begin(), known_.end()});
    std::vector<Entry> taught;
    book_.for_each_position([&](std::span<const Entry> entries) {
      taught.assign(entries.begin(), entries.end());
      for (Entry& entry : taught) {
        const auto lesson = lessons_.find({entry.key, entry.code});
        if (lesson == lessons_.end()) continue;
        entry.facts.played += lesson->second.played;
        entry.facts.half_points += lesson->second.half_points;
        ++report_.moves;
      }
      writer->add(taught);
    });
    Notes none;
    writer->finish(none);
    return report_;
  }

 private:
  void learn_from(const Game& game, Color side) {
    if (game.result == GameResult::kUnknown) {
      ++report_.unfinished;
      return;
    }
    // Engines do play the very same game again, so its copies within one file all count.
    const std::uint64_t fingerprint = fingerprint_of(game, side);
    if (!known_.insert(fingerprint + repeats_[fingerprint]++).second) {
      ++report_.known;
      return;
    }
    ++report_.learnt;
    const bool won = (game.result == GameResult::kWhiteWins) == (side == kWhite);
    const int half_points = game.result == GameResult::kDraw ? 1 : won ? 2 : 0;
    moves_.for_each(
        game, [&](BookKey key, const Position& before, Square en_passant, const GameMove& move) {
          if (before.side_to_move() != side) return;
          if (book_.stored_moves(BookPosition{before, en_passant}).empty()) return;
          Lesson& lesson = lessons_[{key, polyglot_code(move.move)}];
          ++lesson.played;
          lesson.half_points += half_points;
        });
  }

  Path path_;
  Hdf5Book book_;
  std::string_view player_;
  std::set<std::uint64_t> known_;
  std::map<std::uint64_t, std::uint64_t> repeats_;
  std::map<std::pair<BookKey, std::uint16_t>, Lesson> lessons_;
  KeyedMoves moves_;
  LearnReport report_;
};

}  // namespace

LearnReport learn(const Path& book, std::span<const Path> games, std::string_view player,
                  const Warn& warn) {
  if (format_of(book) != BookFormat::kHdf5) {
    throw bad_input(
        fmt::format("{}: only a .h5 book can remember the games that it has learnt", book.string()),
        "Convert it with `banyan book make`, learn, and convert it back.");
  }
  Learner learner{book, player};
  for (const Path& file : games) learner.read(file, warn);
  const LearnReport report = learner.finish();
  if (report.learnt + report.known + report.unfinished == 0) {
    throw bad_input(fmt::format("{}: \"{}\" plays in none of the {} games", games.front().string(),
                                player, report.games),
                    "Spell the name as the White and Black tags do.");
  }
  return report;
}

bool holds_learning(const Path& book) {
  try {
    return format_of(book) == BookFormat::kHdf5 && std::filesystem::exists(book) &&
           !Hdf5Book{book}.learnt_games().empty();
  } catch (const Error&) {
    return false;
  }
}

}  // namespace banyan
