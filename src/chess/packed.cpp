#include "banyan/chess/packed.hpp"

#include <algorithm>

#include "banyan/chess/legality.hpp"
#include "banyan/chess/material.hpp"
#include "banyan/chess/packed_key.hpp"

namespace banyan {
namespace {

// A man's code is its Piece, except that the four spare values carry the rest of the position.
constexpr int kWhiteCastlingRook = 6;
constexpr int kEnPassantPawn = 7;
constexpr int kBlackCastlingRook = 14;
constexpr int kBlackKingToMove = 15;

/// The man that a code stands for.
constexpr Piece piece_of(int code, Color side_to_move) {
  if (code == kWhiteCastlingRook) return make_piece(kWhite, kRook);
  if (code == kBlackCastlingRook) return make_piece(kBlack, kRook);
  if (code == kBlackKingToMove) return make_piece(kBlack, kKing);
  return code == kEnPassantPawn ? make_piece(~side_to_move, kPawn) : static_cast<Piece>(code);
}

/// `of_piece` of each code's man, by the side to move and the code.
constexpr auto by_code_table(auto of_piece) {
  std::array<std::array<decltype(of_piece(kNoPiece)), 16>, 2> table{};
  for (const Color side : {kWhite, kBlack}) {
    for (int code = 0; code < 16; ++code) table[side][code] = of_piece(piece_of(code, side));
  }
  return table;
}
constexpr auto kPieceOfCode = by_code_table([](Piece piece) { return piece; });
constexpr auto kMaterialOfCode = by_code_table([](Piece piece) {
  return type_of(piece) == kKing ? 0 : material_unit(color_of(piece), type_of(piece));
});

template <class Visit>
void for_each_code(const PackedPosition& packed, Visit visit) {
  Bitboard men = packed.words[0];
  for (std::uint64_t codes : {packed.words[1], packed.words[2]}) {
    for (int left = std::min(std::popcount(men), 16); left > 0; --left, codes >>= 4) {
      visit(pop_square(men), static_cast<int>(codes & 15));
    }
  }
}

/// For each of a code's four bits, the squares whose code has it.
std::array<Bitboard, 4> planes_of(const std::array<Piece, 64>& codes) {
  constexpr std::uint64_t kLowBits = 0x0101'0101'0101'0101;
  constexpr std::uint64_t kToTopByte = 0x0102'0408'1020'4080;
  std::array<Bitboard, 4> planes{};
  for (int shift = 0; const auto rank : std::bit_cast<std::array<std::uint64_t, 8>>(codes)) {
    for (int bit = 0; bit < 4; ++bit) {
      planes[bit] |= ((rank >> bit & kLowBits) * kToTopByte >> 56) << shift;
    }
    shift += 8;
  }
  return planes;
}

Board decode(const PackedPosition& packed) {
  Board board;
  for_each_code(
      packed, [&](Square square, int code) { board.on_square[square] = static_cast<Piece>(code); });
  const auto planes = planes_of(board.on_square);
  std::array<Bitboard, 16> by_code;
  for (int code = 0; code < 16; ++code) {
    by_code[code] = packed.words[0];
    for (int bit = 0; bit < 4; ++bit)
      by_code[code] &= (code >> bit & 1) != 0 ? planes[bit] : ~planes[bit];
  }

  const auto resolve = [&](int code) {
    const Piece piece = piece_of(code, board.side_to_move);
    by_code[piece] |= by_code[code];
    for (const Square square : Squares{by_code[code]}) board.on_square[square] = piece;
  };
  board.side_to_move = by_code[kBlackKingToMove] != 0 ? kBlack : kWhite;
  board.castling_rooks = by_code[kWhiteCastlingRook] | by_code[kBlackCastlingRook];
  if (by_code[kEnPassantPawn] != 0) board.en_passant = first_square(by_code[kEnPassantPawn]) ^ 8;
  resolve(kWhiteCastlingRook);
  resolve(kBlackCastlingRook);
  resolve(kBlackKingToMove);
  resolve(kEnPassantPawn);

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

Key key_of_packed(const PackedPosition& packed) {
  const Color side = side_to_move(packed);
  Key key = side == kBlack ? turn_key() : 0;
  for_each_code(
      packed, [&](Square square, int code) { key ^= piece_key(kPieceOfCode[side][code], square); });
  return key;
}

std::uint64_t material_of_packed(const PackedPosition& packed) {
  const auto& units = kMaterialOfCode[side_to_move(packed)];
  std::uint64_t signature = 0;
  for_each_code(packed, [&](Square /*square*/, int code) { signature += units[code]; });
  return signature;
}

std::optional<Position> unpack_checked(const PackedPosition& packed) {
  const Board board = decode(packed);
  if (find_illegality(board)) return std::nullopt;
  const Position position{board};
  if (pack(position) != packed) return std::nullopt;
  return position;
}

}  // namespace banyan
