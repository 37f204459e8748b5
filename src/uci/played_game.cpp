#include "banyan/uci/played_game.hpp"

#include <fmt/format.h>

#include <charconv>

#include "../chess/text.hpp"
#include "banyan/chess/epd.hpp"
#include "banyan/chess/fen.hpp"
#include "banyan/chess/game.hpp"
#include "banyan/chess/movegen.hpp"
#include "banyan/chess/notation.hpp"

namespace banyan {
namespace {

/// A FEN's fifth field, or EPD's `hmvc`.
int written_clock(std::string_view fen) {
  if (const std::size_t opcode = fen.find(" hmvc "); opcode != std::string_view::npos) {
    fen.remove_prefix(opcode + 6);
  } else {
    for (int field = 0; field < 4; ++field) text::take_word(fen, " \t,;\"'");
  }
  const std::string_view word = text::take_word(fen, " \t,;\"'");
  int clock = 0;
  std::from_chars(word.data(), word.data() + word.size(), clock);
  return std::clamp(clock, 0, PlayedGame::kFiftyMoves);
}

}  // namespace

PlayedGame PlayedGame::parse(std::string_view text, bool chess960) {
  // In EPD, an operand may hold the word.
  const std::size_t moves =
      text.find('"') == std::string_view::npos ? text.find("moves") : std::string_view::npos;
  std::string_view fen = text::trimmed(text.substr(0, moves));
  if (fen.starts_with("fen ")) fen.remove_prefix(4);
  PlayedGame game{BookPosition{parse_position(fen, chess960), written_en_passant(fen)},
                  written_clock(fen)};
  if (moves == std::string_view::npos) return game;
  for (const Move move : parse_moves(game.position(), text.substr(moves + 5), chess960)) {
    game.play(move);
  }
  return game;
}

void PlayedGame::play(Move move) {
  const bool resets = position().is_capture(move) || position().type_at(move.from()) == kPawn;
  steps_.push_back({position().after(move), move, resets ? 0 : clock() + 1});
}

BookPosition PlayedGame::place() const {
  if (plies() == 0) return start_;
  return BookPosition{position(), book_en_passant(position(), steps_.back().move)};
}

int PlayedGame::repetitions_of(int ply) const {
  int count = 0;
  for (int earlier = ply - 4; earlier >= first_repeatable(); earlier -= 2) {
    count += steps_[earlier].position == steps_[ply].position ? 1 : 0;
  }
  return count;
}

bool PlayedGame::has_repeated() const {
  for (int ply = first_repeatable(); ply <= plies(); ++ply) {
    if (repetitions_of(ply) > 0) return true;
  }
  return false;
}

bool PlayedGame::is_fifty_move_draw() const {
  return clock() >= kFiftyMoves && (!position().in_check() || has_legal_move(position()));
}

std::vector<Position> PlayedGame::history() const {
  std::vector<Position> positions;
  for (int ply = first_repeatable(); ply < plies(); ++ply)
    positions.push_back(steps_[ply].position);
  return positions;
}

std::string PlayedGame::as_uci(bool chess960) const {
  std::string fen = to_fen(start_.position, chess960);
  fen.erase(fen.rfind("0 1"));
  std::string text = fmt::format("fen {}{} 1{}", fen, start_clock_, plies() > 0 ? " moves" : "");
  for (const Step& step : std::span{steps_}.subspan(1)) text += ' ' + to_uci(step.move, chess960);
  return text;
}

}  // namespace banyan
