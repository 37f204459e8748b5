#pragma once

#include <array>
#include <cstdint>

#include "banyan/chess/position.hpp"

namespace banyan {

/// A Zobrist hash of the men and the side to move. Castling rights and en passant are left out,
/// so that a parent's key follows from an un-move without guessing which rights it had.
using Key = std::uint64_t;

namespace detail {
struct KeyTable {
  std::array<std::array<Key, 64>, 14> of_piece;  ///< Zero for kNoPiece.
  Key black_to_move;
};
extern const KeyTable kKeys;
}  // namespace detail

[[nodiscard]] inline Key piece_key(Piece piece, Square square) {
  return detail::kKeys.of_piece[piece][square];
}
[[nodiscard]] inline Key piece_key(Color color, PieceType type, Square square) {
  return piece_key(make_piece(color, type), square);
}
/// What a change of the side to move does to a key.
[[nodiscard]] inline Key turn_key() { return detail::kKeys.black_to_move; }

/// What castling does to the men's part of a key.
[[nodiscard]] inline Key castling_key(Color color, Move move) {
  return piece_key(color, kKing, move.from()) ^ piece_key(color, kKing, move.castled_king()) ^
         piece_key(color, kRook, move.to()) ^ piece_key(color, kRook, move.castled_rook());
}

[[nodiscard]] inline Key key_of(const Position& position) {
  Key key = position.side_to_move() == kBlack ? turn_key() : 0;
  for (const Square square : Squares{position.occupied()}) {
    key ^= piece_key(position.piece_at(square), square);
  }
  return key;
}

/// `key_of(before.after(move))`, given `key_of(before)`.
[[nodiscard]] inline Key key_after(const Position& before, Key key, Move move) {
  const Color us = before.side_to_move();
  const Square to = move.to();
  const Piece mover = before.piece_at(move.from());
  const Key lifted =
      key ^ turn_key() ^ piece_key(mover, move.from()) ^ piece_key(before.piece_at(to), to);
  if (move.is_plain()) [[likely]] {
    return lifted ^ piece_key(mover, to);
  }
  if (move.is_castling()) return key ^ turn_key() ^ castling_key(us, move);
  if (move.is_promotion()) return lifted ^ piece_key(us, move.promotion(), to);
  return lifted ^ piece_key(mover, to) ^ piece_key(~us, kPawn, move.en_passant_victim());
}

}  // namespace banyan
