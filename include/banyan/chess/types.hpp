#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace banyan {

enum Color : std::uint8_t { kWhite, kBlack };
constexpr Color operator~(Color color) { return static_cast<Color>(color ^ 1); }

enum PieceType : std::uint8_t { kPawn, kKnight, kBishop, kRook, kQueen, kKing, kNoPieceType };
inline constexpr std::string_view kPieceLetters = "PNBRQK";  ///< Indexed by PieceType.

/// Bit `type` is set for each member.
using PieceTypeSet = unsigned;
constexpr PieceTypeSet type_bit(PieceType type) { return 1U << type; }
inline constexpr PieceTypeSet kAllButKing = type_bit(kKing) - 1;

/// What stands on a square.
///
///   bits 0-2 type, 3 colour
enum Piece : std::uint8_t { kNoPiece = kNoPieceType };
constexpr Piece make_piece(Color color, PieceType type) {
  return static_cast<Piece>(color << 3 | type);
}
constexpr PieceType type_of(Piece piece) { return static_cast<PieceType>(piece & 7); }
constexpr Color color_of(Piece piece) { return static_cast<Color>(piece >> 3); }

/// a1 is 0, b1 is 1 and h8 is 63. Files and ranks count from 0.
using Square = int;
inline constexpr Square kNoSquare = 64;
enum File : std::uint8_t { kFileA, kFileB, kFileC, kFileD, kFileE, kFileF, kFileG, kFileH };
constexpr Square make_square(int file, int rank) { return rank * 8 + file; }
constexpr int file_of(Square square) { return square & 7; }
constexpr int rank_of(Square square) { return square >> 3; }
/// The rank that `color` counts as `rank` from its own side.
constexpr int relative_rank(Color color, int rank) { return rank ^ (color * 7); }
/// What a pawn's step adds to its square.
constexpr int pawn_step(Color color) { return color == kWhite ? 8 : -8; }

/// A set of squares, one bit each.
using Bitboard = std::uint64_t;
inline constexpr Bitboard kEverySquare = ~Bitboard{0};
inline constexpr Bitboard kDarkSquares = 0xaa55aa55aa55aa55;
constexpr Bitboard square_bit(Square square) { return Bitboard{1} << square; }
constexpr Bitboard file_bits(int file) { return Bitboard{0x0101010101010101} << file; }
constexpr Bitboard rank_bits(int rank) { return Bitboard{0xff} << (8 * rank); }
constexpr Bitboard rank_bits(Color color, int rank) {
  return rank_bits(relative_rank(color, rank));
}
inline constexpr Bitboard kEndRanks = rank_bits(0) | rank_bits(7);

constexpr bool contains(Bitboard set, Square square) { return (set >> square & 1) != 0; }
constexpr bool more_than_one(Bitboard set) { return (set & (set - 1)) != 0; }
/// `set` must not be empty.
constexpr Square first_square(Bitboard set) { return __builtin_ctzll(set); }
/// Removes and returns the lowest square of `set`, which must not be empty.
constexpr Square pop_square(Bitboard& set) {
  const Square square = first_square(set);
  set &= set - 1;
  return square;
}

/// The squares of a set in rising order: `for (Square square : Squares{set})`.
struct Squares {
  Bitboard set;

  [[nodiscard]] constexpr Squares begin() const { return *this; }
  [[nodiscard]] static constexpr Squares end() { return {0}; }
  constexpr Square operator*() const { return first_square(set); }
  constexpr void operator++() { set &= set - 1; }
  constexpr bool operator==(const Squares&) const = default;
};

/// Castling is the king taking its own rook. `Move{}` is no move.
///
///   bits 0-5 target, 6-11 origin, 12-15 kind (1 to 4: promotion to that PieceType)
class Move {
 public:
  Move() = default;
  constexpr Move(Square from, Square to) : Move{from, to, 0} {}
  static constexpr Move promoting(Square from, Square to, PieceType type) {
    return {from, to, type};
  }
  static constexpr Move en_passant(Square from, Square to) { return {from, to, kEnPassant}; }
  static constexpr Move castling(Square king, Square rook) { return {king, rook, kCastling}; }

  [[nodiscard]] constexpr Square from() const { return bits_ >> 6 & 63; }
  [[nodiscard]] constexpr Square to() const { return bits_ & 63; }
  /// Neither a promotion, nor en passant, nor castling.
  [[nodiscard]] constexpr bool is_plain() const { return kind() == 0; }
  [[nodiscard]] constexpr bool is_promotion() const { return !is_plain() && kind() <= kQueen; }
  [[nodiscard]] constexpr bool is_en_passant() const { return kind() == kEnPassant; }
  [[nodiscard]] constexpr bool is_castling() const { return kind() == kCastling; }
  /// What the pawn becomes, or kNoPieceType.
  [[nodiscard]] constexpr PieceType promotion() const {
    return is_promotion() ? static_cast<PieceType>(kind()) : kNoPieceType;
  }
  /// Where the pawn that is taken en passant stands.
  [[nodiscard]] constexpr Square en_passant_victim() const { return to() ^ 8; }
  /// Where castling puts the king and the rook.
  [[nodiscard]] constexpr Square castled_king() const { return castled(kFileG, kFileC); }
  [[nodiscard]] constexpr Square castled_rook() const { return castled(kFileF, kFileD); }

  [[nodiscard]] constexpr std::uint16_t bits() const { return bits_; }
  constexpr bool operator==(const Move&) const = default;

 private:
  static constexpr int kEnPassant = 5;
  static constexpr int kCastling = 6;

  constexpr Move(Square from, Square to, int move_kind)
      : bits_{static_cast<std::uint16_t>(move_kind << 12 | from << 6 | to)} {}
  [[nodiscard]] constexpr int kind() const { return bits_ >> 12; }
  [[nodiscard]] constexpr Square castled(File king_side, File queen_side) const {
    return make_square(to() > from() ? king_side : queen_side, rank_of(from()));
  }

  std::uint16_t bits_;
};
static_assert(sizeof(Move) == 2);

}  // namespace banyan
