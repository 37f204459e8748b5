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
  const Piece mover = before.piece_at(move.from());
  const Piece victim = before.piece_at(move.to());
  const bool takes = victim != kNoPiece;
  const auto taken = static_cast<Piece>(victim * takes);
  return key ^ detail::kPolyglotRandoms[780] ^ detail::polyglot_man_key(mover, move.from()) ^
         detail::polyglot_man_key(mover, move.to()) ^
         (detail::polyglot_man_key(taken, move.to()) & -BookKey{takes});
}

[[nodiscard]] inline BookKey polyglot_en_passant_key(Square passed) {
  return passed == kNoSquare ? 0 : detail::kPolyglotRandoms[772 + file_of(passed)];
}

[[nodiscard]] inline BookKey polyglot_key(const BookPosition& place) {
  return polyglot_board_key(place.position) ^ polyglot_en_passant_key(place.en_passant);
}

/// Castling is the king taking its own rook.
[[nodiscard]] constexpr std::uint16_t polyglot_code(Move move) {
  return move.is_promotion() ? move.bits() : Move{move.from(), move.to()}.bits();
}
/// The legal move with that code, if there is one.
[[nodiscard]] std::optional<Move> polyglot_move(const Position& position, std::uint16_t code);

}  // namespace banyan
