#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "banyan/book/model.hpp"

namespace banyan {

using BookKey = std::uint64_t;

namespace detail {
/// The format's table: 768 for the men, 4 for castling, 8 for en passant, 1 for White to move.
extern const std::array<BookKey, 781> kPolyglotRandoms;

inline BookKey polyglot_man_key(Piece piece, Square square) {
  return kPolyglotRandoms[64 * (2 * type_of(piece) + ~color_of(piece)) + square];
}
/// What a plain move changes, but for the rights to castle and to take en passant.
inline BookKey polyglot_plain_move_key(const Position& before, Move move) {
  const Piece mover = before.piece_at(move.from());
  const Piece victim = before.piece_at(move.to());
  const bool takes = victim != kNoPiece;
  const auto taken = static_cast<Piece>(victim * takes);
  return kPolyglotRandoms[780] ^ polyglot_man_key(mover, move.from()) ^
         polyglot_man_key(mover, move.to()) ^
         (polyglot_man_key(taken, move.to()) & -BookKey{takes});
}
BookKey polyglot_key_after_rare_move(const Position& before, BookKey key, const Position& after);
}  // namespace detail

/// A key without its en-passant part.
[[nodiscard]] BookKey polyglot_board_key(const Position& position);

/// `polyglot_board_key(after)`, given that of `before`.
[[nodiscard]] inline BookKey polyglot_board_key_after(const Position& before, BookKey key,
                                                      Move move, const Position& after) {
  if (!move.is_plain() || before.castling_rooks() != after.castling_rooks()) {
    return detail::polyglot_key_after_rare_move(before, key, after);
  }
  return key ^ detail::polyglot_plain_move_key(before, move);
}

[[nodiscard]] inline BookKey polyglot_en_passant_key(Square passed) {
  return passed == kNoSquare ? 0 : detail::kPolyglotRandoms[772 + file_of(passed)];
}

[[nodiscard]] inline BookKey polyglot_key(const BookPosition& place) {
  return polyglot_board_key(place.position) ^ polyglot_en_passant_key(place.en_passant);
}

/// The whole key after `move`, given the board's key before it. Most moves need not be made.
[[nodiscard]] inline BookKey polyglot_key_after(const Position& before, BookKey key, Move move) {
  const Bitboard ends = square_bit(move.from()) | square_bit(move.to());
  const bool may_castle = before.castling_rooks() != 0;
  const bool may_lose_right =
      may_castle & ((ends & (before.castling_rooks() | before.pieces(kKing))) != 0);
  const PieceType type = before.type_at(move.from());
  const int change = move.from() ^ move.to();
  const bool is_double_push = (type == kPawn) & (change == 16);
  if (move.is_plain() & !may_lose_right & !is_double_push) {
    return key ^ detail::polyglot_plain_move_key(before, move);
  }
  const Position after = before.after(move);
  return polyglot_board_key_after(before, key, move, after) ^
         polyglot_en_passant_key(book_en_passant(after, move));
}

/// Castling is the king taking its own rook.
[[nodiscard]] constexpr std::uint16_t polyglot_code(Move move) {
  return move.is_promotion() ? move.bits() : Move{move.from(), move.to()}.bits();
}
/// The legal move with that code, if there is one.
[[nodiscard]] std::optional<Move> polyglot_move(const Position& position, std::uint16_t code);

}  // namespace banyan
