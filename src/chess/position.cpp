#include "banyan/chess/position.hpp"

namespace banyan {
namespace {

Board start_board() {
  constexpr std::array kBackRank{kRook, kKnight, kBishop, kQueen, kKing, kBishop, kKnight, kRook};
  Board board;
  for (const Color color : {kWhite, kBlack}) {
    for (int file = 0; file < 8; ++file) {
      board.put(make_piece(color, kBackRank[file]), make_square(file, relative_rank(color, 0)));
      board.put(make_piece(color, kPawn), make_square(file, relative_rank(color, 1)));
    }
  }
  board.castling_rooks = board.by_type[kRook];
  return board;
}

}  // namespace

Position::Position() {
  static const Board kStart = start_board();
  board_ = kStart;
}

Bitboard Position::en_passant_takers() const {
  const Color us = side_to_move();
  const Square to = en_passant();
  const Bitboard victim = square_bit(to - pawn_step(us));
  Bitboard takers = 0;
  for (const Square from : Squares{pawn_attacks(~us, to) & pieces(us, kPawn)}) {
    // Two men leave one rank at once, which no test for pins would notice.
    const Bitboard blockers = occupied() ^ square_bit(from) ^ square_bit(to) ^ victim;
    if ((attackers_to(king(us), blockers) & pieces(~us) & ~victim) == 0) takers |= square_bit(from);
  }
  return takers;
}

void Position::move_men_specially(Move move) {
  const Piece mover = board_.take(move.from());
  if (move.is_castling()) {
    const Piece rook = board_.take(move.to());
    board_.put(rook, move.castled_rook());
    board_.put(mover, move.castled_king());
  } else if (move.is_en_passant()) {
    board_.take(move.en_passant_victim());
    board_.put(mover, move.to());
  } else {
    if (piece_at(move.to()) != kNoPiece) board_.take(move.to());
    board_.put(make_piece(color_of(mover), move.promotion()), move.to());
  }
}

}  // namespace banyan
