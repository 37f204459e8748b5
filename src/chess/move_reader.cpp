#include <fmt/format.h>

#include <optional>

#include "banyan/base/error.hpp"
#include "banyan/chess/fen.hpp"
#include "banyan/chess/legality.hpp"
#include "banyan/chess/movegen.hpp"
#include "banyan/chess/notation.hpp"
#include "text.hpp"

namespace banyan {
namespace {

using text::lower;

/// What a written move says about the move that it means.
struct Pattern {
  Bitboard origins = 0;
  Bitboard targets = 0;        ///< Of moves other than castling.
  Bitboard castling_with = 0;  ///< Rook squares.
  PieceType promotion = kNoPieceType;
};

PieceType type_named(char letter) {
  const std::size_t type = kPieceLetters.find(text::upper(letter));
  return type == std::string_view::npos ? kNoPieceType : static_cast<PieceType>(type);
}

/// The squares that "", "e", "2" or "e2" stands for; none for anything else.
Bitboard squares_named(std::string_view name) {
  Bitboard squares = kEverySquare;
  if (!name.empty() && text::is_file(lower(name[0]))) {
    squares &= file_bits(lower(name[0]) - 'a');
    name.remove_prefix(1);
  }
  if (name.empty()) return squares;
  return name.size() == 1 && text::is_rank(name[0]) ? squares & rank_bits(name[0] - '1') : 0;
}

Pattern castling_pattern(const Position& position, bool king_side) {
  const Bitboard king = position.pieces(position.side_to_move(), kKing);
  return {.origins = king, .castling_with = king_side ? ~(king - 1) : king - 1};
}

/// The men that `prefix`, the text before the target square, can mean.
std::optional<Bitboard> read_origins(const Position& position, std::string_view prefix, Square to,
                                     bool in_capitals) {
  const Bitboard pawns = position.pieces(kPawn);
  if (prefix.empty()) return pawns & file_bits(file_of(to));
  const PieceType type = type_named(prefix[0]);
  const Bitboard after_letter = type == kNoPieceType ? 0 : squares_named(prefix.substr(1));
  const Bitboard as_piece = after_letter == 0 ? 0 : position.pieces(type) & after_letter;
  const Bitboard named = text::is_file(lower(prefix[0])) ? squares_named(prefix) : 0;
  if (named == 0) return after_letter == 0 ? std::nullopt : std::optional{as_piece};
  const Bitboard as_square = prefix.size() == 2 ? named : named & pawns & ~file_bits(file_of(to));
  if (type != kBishop) return as_square;

  // B is both a piece and a file. Letter case decides, where the writer uses it.
  if (prefix[0] == 'B') return in_capitals ? as_piece | as_square : as_piece;
  const bool is_file =
      prefix.size() == 2 || !legal_moves_between(position, as_square, square_bit(to)).empty();
  return is_file ? as_square : as_piece;
}

/// `letters` is a move without its marks: "Nbd2", "e8Q", "e2e4", "OO".
std::optional<Pattern> read_letters(const Position& position, std::string_view letters,
                                    bool chess960) {
  if (letters.size() < 2) return std::nullopt;
  if (letters.size() <= 3 && letters.find_first_not_of("Oo0") == std::string_view::npos) {
    return castling_pattern(position, letters.size() == 2);
  }
  Pattern pattern;
  if (!text::is_digit(letters.back())) {
    pattern.promotion = type_named(letters.back());
    letters.remove_suffix(1);
    if (pattern.promotion == kNoPieceType || letters.size() < 2) return std::nullopt;
  }
  const std::string_view prefix = letters.substr(0, letters.size() - 2);
  const std::string_view target = letters.substr(prefix.size());
  pattern.targets = squares_named(target);
  if (pattern.targets == 0) return std::nullopt;
  const Square to = first_square(pattern.targets);
  const auto origins = read_origins(position, prefix, to, target[0] != lower(target[0]));
  if (!origins) return std::nullopt;
  pattern.origins = *origins;

  // Only a move that spells out the king's square can mean castling.
  if (prefix.size() >= 2) {
    pattern.castling_with = pattern.targets;
    if (!chess960 && file_of(to) == kFileG) pattern.castling_with = square_bit(to + 1);
    if (!chess960 && file_of(to) == kFileC) pattern.castling_with = square_bit(to - 2);
  }
  return pattern;
}

std::optional<Pattern> read_pattern(const Position& position, std::string_view written,
                                    bool chess960) {
  std::array<char, 8> kept{};
  std::size_t size = 0;
  for (const char c : written) {
    if (text::is_move_mark(c)) continue;
    if (size == kept.size()) return std::nullopt;
    kept[size++] = c;
  }
  if (size > 2 && lower(kept[size - 2]) == 'e' && lower(kept[size - 1]) == 'p') size -= 2;
  return read_letters(position, {kept.data(), size}, chess960);
}

void for_each_match(const Position& position, const Pattern& pattern, auto visit) {
  for (const Move move :
       legal_moves_between(position, pattern.origins, pattern.targets | pattern.castling_with)) {
    if (contains(move.is_castling() ? pattern.castling_with : pattern.targets, move.to()) &&
        (pattern.promotion == kNoPieceType || pattern.promotion == move.promotion())) {
      visit(move);
    }
  }
}

std::string matches_in_san(const Position& position, const Pattern& pattern) {
  std::string list;
  for_each_match(position, pattern, [&](Move move) {
    if (!list.empty()) list += ", ";
    list += to_san(position, move);
  });
  return list;
}

}  // namespace

MoveMatch match_move(const Position& position, std::string_view text, bool chess960) noexcept {
  const std::optional<Pattern> pattern = read_pattern(position, text, chess960);
  if (!pattern) return {MoveMatch::kUnreadable};
  MoveMatch match{MoveMatch::kIllegal};
  for_each_match(position, *pattern, [&](Move move) {
    match = match.status == MoveMatch::kIllegal ? MoveMatch{MoveMatch::kFound, move}
                                                : MoveMatch{MoveMatch::kAmbiguous};
  });
  return match;
}

Move parse_move(const Position& position, std::string_view text, bool chess960) {
  const std::string typed = text::as_typed(text);
  const MoveMatch match = match_move(position, typed, chess960);
  if (match) return match.move;

  const std::string shown = text::quote(typed);
  if (match.status == MoveMatch::kUnreadable) {
    throw bad_input(fmt::format("{} is not a move", shown),
                    "Write moves like Nf3, exd5, O-O and e8=Q, or like g1f3.");
  }
  const std::string where =
      fmt::format("for {} in {}", color_name(position.side_to_move()), to_fen(position, chess960));
  if (match.status == MoveMatch::kAmbiguous) {
    const Pattern pattern = *read_pattern(position, typed, chess960);
    throw bad_input(fmt::format("{} is ambiguous {}", shown, where),
                    fmt::format("Write one of {}.", matches_in_san(position, pattern)));
  }
  const std::string legal = matches_in_san(position, {kEverySquare, kEverySquare, kEverySquare});
  throw bad_input(fmt::format("{} is illegal {}", shown, where),
                  legal.empty() ? "The game is over there: end the line before this move."
                                : fmt::format("The legal moves are {}.", legal));
}

}  // namespace banyan
