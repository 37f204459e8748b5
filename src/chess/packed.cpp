#include "banyan/chess/packed.hpp"

#include <algorithm>

#include "banyan/chess/legality.hpp"

namespace banyan {
namespace {

// A man's code is its Piece, except that the four spare values carry the rest of the position.
constexpr int kWhiteCastlingRook = 6;
constexpr int kEnPassantPawn = 7;
constexpr int kBlackCastlingRook = 14;
constexpr int kBlackKingToMove = 15;

Board decode(const PackedPosition& packed) {
  Board board;
  std::array<Bitboard, 16> by_code{};
  Bitboard men = packed.words[0];
  for (std::uint64_t codes : {packed.words[1], packed.words[2]}) {
    for (int left = std::min(std::popcount(men), 16); left > 0; --left, codes >>= 4) {
      const Square square = pop_square(men);
      board.on_square[square] = static_cast<Piece>(codes & 15);
      by_code[codes & 15] |= square_bit(square);
    }
  }

  const auto resolve = [&](int code, Piece piece) {
    by_code[piece] |= by_code[code];
    for (const Square square : Squares{by_code[code]}) board.on_square[square] = piece;
  };
  board.side_to_move = by_code[kBlackKingToMove] != 0 ? kBlack : kWhite;
  board.castling_rooks = by_code[kWhiteCastlingRook] | by_code[kBlackCastlingRook];
  if (by_code[kEnPassantPawn] != 0) board.en_passant = first_square(by_code[kEnPassantPawn]) ^ 8;
  resolve(kWhiteCastlingRook, make_piece(kWhite, kRook));
  resolve(kBlackCastlingRook, make_piece(kBlack, kRook));
  resolve(kBlackKingToMove, make_piece(kBlack, kKing));
  resolve(kEnPassantPawn, make_piece(~board.side_to_move, kPawn));

  for (const Color color : {kWhite, kBlack}) {
    for (const PieceType type : {kPawn, kKnight, kBishop, kRook, kQueen, kKing}) {
      board.toggle(make_piece(color, type), by_code[make_piece(color, type)]);
    }
  }
  return board;
}

}  // namespace

PackedPosition pack(const Position& position) {
  std::array<Piece, 64> codes = position.board().on_square;
  const auto recode = [&](Square square, int code) { codes[square] = static_cast<Piece>(code); };
  for (const Square rook : Squares{position.castling_rooks()}) {
    recode(rook, rank_of(rook) == 0 ? kWhiteCastlingRook : kBlackCastlingRook);
  }
  if (position.en_passant() != kNoSquare) recode(position.en_passant() ^ 8, kEnPassantPawn);
  recode(position.king(kBlack),
         position.side_to_move() == kBlack ? kBlackKingToMove : make_piece(kBlack, kKing));

  Bitboard men = position.occupied();
  const auto next_word = [&] {
    std::uint64_t word = 0;
    for (int shift = 0; shift < 64 && men != 0; shift += 4) {
      word |= std::uint64_t{codes[pop_square(men)]} << shift;
    }
    return word;
  };
  return {{position.occupied(), next_word(), next_word()}};
}

Position unpack(const PackedPosition& packed) { return Position{decode(packed)}; }

std::optional<Position> unpack_checked(const PackedPosition& packed) {
  const Board board = decode(packed);
  if (find_illegality(board)) return std::nullopt;
  const Position position{board};
  if (pack(position) != packed) return std::nullopt;
  return position;
}

}  // namespace banyan
