#include "banyan/book/polyglot_key.hpp"

#include "banyan/chess/movegen.hpp"

namespace banyan {
namespace {

BookKey key_of_men(const Position& position, Bitboard squares) {
  BookKey key = 0;
  for (const Square square : Squares{squares & position.occupied()}) {
    key ^= detail::polyglot_man_key(position.piece_at(square), square);
  }
  return key;
}

BookKey key_of_rights(const Position& position) {
  BookKey key = position.side_to_move() == kWhite ? detail::kPolyglotRandoms[780] : 0;
  for (const Square rook : Squares{position.castling_rooks()}) {
    const Color color = color_of(position.piece_at(rook));
    key ^= detail::kPolyglotRandoms[768 + 2 * color + int{rook < position.king(color)}];
  }
  return key;
}

}  // namespace

BookKey polyglot_board_key(const Position& position) {
  return key_of_men(position, kEverySquare) ^ key_of_rights(position);
}

BookKey detail::polyglot_key_after_rare_move(const Position& before, BookKey key,
                                             const Position& after) {
  const Bitboard changed = (before.pieces(kWhite) ^ after.pieces(kWhite)) |
                           (before.pieces(kBlack) ^ after.pieces(kBlack)) |
                           (before.pieces(kKing) ^ after.pieces(kKing));
  return key ^ key_of_men(before, changed) ^ key_of_men(after, changed) ^ key_of_rights(before) ^
         key_of_rights(after);
}

std::optional<Move> polyglot_move(const Position& position, std::uint16_t code) {
  const Square from = code >> 6 & 63;
  const Square to = code & 63;
  for (const Move move : legal_moves_between(position, square_bit(from),
                                             square_bit(to) | position.castling_rooks())) {
    if (polyglot_code(move) == code) return move;
    // Some writers give standard castling as the king's two steps.
    if (move.is_castling() && move.castled_king() == to && std::abs(to - from) == 2) return move;
  }
  return std::nullopt;
}

}  // namespace banyan
