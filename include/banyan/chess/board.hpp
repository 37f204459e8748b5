#pragma once

#include <array>

#include "banyan/chess/types.hpp"

namespace banyan {

/// Men and rights as someone set them up. Unlike a Position, it need not be legal.
struct Board {
  std::array<Bitboard, 6> by_type{};
  std::array<Bitboard, 2> by_color{};
  std::array<Piece, 64> on_square = no_pieces();
  Bitboard castling_rooks = 0;
  std::uint8_t en_passant = kNoSquare;
  Color side_to_move = kWhite;

  /// `square` must be empty.
  void put(Piece piece, Square square) {
    toggle(piece, square_bit(square));
    on_square[square] = piece;
  }

  /// `square` must not be empty.
  Piece take(Square square) {
    const Piece piece = on_square[square];
    toggle(piece, square_bit(square));
    on_square[square] = kNoPiece;
    return piece;
  }

  /// Changes the sets alone; the caller keeps `on_square` in step.
  void toggle(Piece piece, Bitboard squares) {
    by_type[type_of(piece)] ^= squares;
    by_color[color_of(piece)] ^= squares;
  }

  [[nodiscard]] Bitboard pieces(Color color, PieceType type) const {
    return by_color[color] & by_type[type];
  }

 private:
  static constexpr std::array<Piece, 64> no_pieces() {
    std::array<Piece, 64> squares{};
    squares.fill(kNoPiece);
    return squares;
  }
};

}  // namespace banyan
