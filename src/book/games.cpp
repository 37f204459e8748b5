#include "banyan/book/games.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "../chess/text.hpp"
#include "banyan/base/error.hpp"
#include "banyan/chess/epd.hpp"
#include "banyan/chess/notation.hpp"
#include "text_source.hpp"

namespace banyan {
namespace {

void start_from(const BookPosition& place, ReadGame& game) {
  game.start = place.position;
  game.start_en_passant = place.en_passant;
  game.chess960 = has_chess960_castling(game.start);
}

void add_line(std::string_view line, int plies, ReadGame& game) {
  const std::vector<Move> moves = parse_moves(game.start, line, game.chess960);
  game.cut_by_ply_limit |= std::ssize(moves) > plies;
  int last = kGameStart;
  for (int ply = 0; ply < plies && ply < std::ssize(moves); ++ply)
    last = game.add(last, moves[ply]);
}

void read_epd_row(std::string_view row, int plies, ReadGame& game) {
  Epd epd = parse_epd(row, true);
  start_from(BookPosition{epd.position, written_en_passant(row)}, game);
  std::string line;
  for (const std::string& move : epd.operations["pv"]) line += move + ' ';
  add_line(line, plies, game);
  for (const char* opcode : {"bm", "sm"}) {
    for (const std::string& move : epd.operations[opcode]) add_line(move, plies, game);
  }
  for (const std::string& move : epd.operations["am"]) {
    const std::size_t avoided = game.moves.size();
    add_line(move, plies, game);
    if (avoided < game.moves.size()) game.moves[avoided].add_nag(2);
  }
}

/// The forgiving reader of lines passes over variations and marks, so the PGN reader adds them.
void add_annotations(std::string_view line, const PgnOptions& options, ReadGame& game) {
  const std::string text =
      fmt::format("[Variant \"{}\"]\n[FEN \"{}\"]\n{}", game.chess960 ? "Chess960" : "Standard",
                  BookPosition{game.start}.fen(), line);
  ReadGame annotated;
  if (PgnReader{text, options}.next(annotated) && annotated.status == ReadGame::Status::kGood &&
      annotated.main_line_plies() == game.main_line_plies()) {
    game.moves = std::move(annotated.moves);
    game.flaws = std::move(annotated.flaws);
    game.variations_passed_over = annotated.variations_passed_over;
  } else {
    game.variations_passed_over = static_cast<int>(std::ranges::count(line, '('));
  }
}

/// "1. e4 e5", or as in UCI "[position] (startpos | [fen] FEN) [moves ...]".
void read_moves_row(std::string_view row, const PgnOptions& options, ReadGame& game) {
  for (const std::string_view word : {"position ", "fen "}) {
    if (row.starts_with(word)) row = text::trimmed(row.substr(word.size()));
  }
  if (row.starts_with("startpos") || std::ranges::count(row.substr(0, row.find(' ')), '/') >= 7) {
    const std::size_t moves = std::min(row.find(" moves"), row.size());
    start_from(BookPosition::parse(row.substr(0, moves)), game);
    row.remove_prefix(std::min(moves + 6, row.size()));
  }
  add_line(row, options.plies, game);
  if (row.find_first_of("(!?$") != std::string_view::npos) add_annotations(row, options, game);
  const std::string_view last_word = row.substr(row.find_last_of(" \t,;") + 1);
  game.result = parse_result(last_word).value_or(GameResult::kUnknown);
}

void read_rows(const TextChunk& chunk, const PgnOptions& options, auto take) {
  ReadGame game;
  std::string_view rest = chunk.text;
  for (std::size_t line = 0; !rest.empty(); ++line) {
    const std::string_view written = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(written.size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1));
    const std::string typed = text::as_typed(written);
    const std::string_view row = text::trimmed(typed, " \t\f\x1a,;\"'");
    if (row.empty() || row.starts_with('#')) continue;
    game.clear();
    try {
      if (chunk.format == BookFormat::kEpd) {
        read_epd_row(row, options.plies, game);
      } else {
        read_moves_row(row, options, game);
      }
      for (ReadGame::Flaw& flaw : game.flaws) flaw.line = line;
    } catch (const Error& error) {
      const std::string_view message = error.what();
      game.status = ReadGame::Status::kBroken;
      game.flaws = {{line, std::string{message.substr(0, message.find('\n'))}}};
    }
    take(game);
  }
}

}  // namespace

GameCounts& GameCounts::operator+=(const GameCounts& other) {
  games += other.games;
  skipped += other.skipped;
  plies += other.plies;
  cut_by_ply_limit += other.cut_by_ply_limit;
  variations_passed_over += other.variations_passed_over;
  stray_lines += other.stray_lines;
  return *this;
}

void read_chunk(const TextChunk& chunk, const PgnOptions& options, GameCounts& counts,
                const GameVisitor& visit, const Warn& warn) {
  const auto take = [&](const ReadGame& game) {
    const bool good = game.status == ReadGame::Status::kGood;
    for (const ReadGame::Flaw& flaw : game.flaws) {
      if (!warn) break;
      warn(fmt::format("{}: line {}: {}; {}", chunk.name, chunk.first_line + flaw.line, flaw.cause,
                       good ? "the variation ends there" : "skipped"));
    }
    ++(good ? counts.games : counts.skipped);
    if (!good) return;
    counts.plies += game.main_line_plies();
    counts.cut_by_ply_limit += game.cut_by_ply_limit ? 1 : 0;
    counts.variations_passed_over += game.variations_passed_over;
    visit(game);
  };
  if (chunk.format != BookFormat::kPgn) return read_rows(chunk, options, take);
  PgnReader reader{chunk.text, options};
  for (ReadGame game; reader.next(game);) take(game);
  counts.stray_lines += reader.stray_lines();
}

GameCounts for_each_game(const Path& path, const PgnOptions& options, const GameVisitor& visit,
                         const Warn& warn) {
  const BookFormat format = path == "-" ? BookFormat::kPgn : format_of(path);
  if (!is_text(format)) {
    throw bad_input(fmt::format("{}: this is a book, not games", path.string()),
                    "Give a .pgn, .epd or .txt file.");
  }
  TextSource source{path, format};
  GameCounts counts;
  for (TextChunk chunk; source.next(chunk);) read_chunk(chunk, options, counts, visit, warn);
  return counts;
}

bool names_player(std::string_view tag, std::string_view player) {
  const auto take_part = [](std::string_view& name) {
    return text::trimmed(text::take_word(name, ","));
  };
  do {
    if (!equal_ignoring_case(take_part(tag), take_part(player))) return false;
  } while (!player.empty());
  return true;
}

}  // namespace banyan
