#pragma once

#include <array>

#include "banyan/chess/types.hpp"

namespace banyan {
namespace detail {

/// A multiplication gathers the six inner squares of one line into an index ("kindergarten"
/// bitboards). The sliders' tables then take 8 KiB, and so stay in cache beside a growing tree.
struct AttackTables {
  struct FromSquare {
    Bitboard diagonal, antidiagonal;  ///< Without the square itself, as is `straight`.
    Bitboard straight, rank, knight, king;
    std::array<Bitboard, 2> pawn;
  };
  using Row = std::array<Bitboard, 64>;

  alignas(64) std::array<FromSquare, 64> from;
  std::array<Row, 8> across_files;  ///< [file][index]: attacks along a rank, copied to all ranks.
  std::array<Row, 8> along_file_a;  ///< [rank][index]
  std::array<Row, 64> between, line;
};
extern const AttackTables kAttacks;

/// For a line with at most one square on each file.
constexpr Bitboard index_by_file(Bitboard on_line) { return on_line * file_bits(kFileB) >> 58; }
constexpr Bitboard index_by_rank(Bitboard on_file_a) {
  return on_file_a * 0x0080402010080400 >> 58;
}

inline Bitboard attacks_across_files(Square square, Bitboard line, Bitboard occupied) {
  return kAttacks.across_files[file_of(square)][index_by_file(occupied & line)] & line;
}

}  // namespace detail

/// Every square of `set` moved one rank forward, as `color` sees it.
constexpr Bitboard advanced(Color color, Bitboard set) {
  return std::rotl(set & ~rank_bits(color, 7), pawn_step(color));
}
constexpr Bitboard toward_file_a(Bitboard set) { return (set & ~file_bits(kFileA)) >> 1; }
constexpr Bitboard toward_file_h(Bitboard set) { return (set & ~file_bits(kFileH)) << 1; }
constexpr Bitboard all_pawn_attacks(Color color, Bitboard pawns) {
  return advanced(color, toward_file_a(pawns) | toward_file_h(pawns));
}

inline Bitboard pawn_attacks(Color color, Square square) {
  return detail::kAttacks.from[square].pawn[color];
}
inline Bitboard knight_attacks(Square square) { return detail::kAttacks.from[square].knight; }
inline Bitboard king_attacks(Square square) { return detail::kAttacks.from[square].king; }

/// What a bishop and a rook attack on an empty board.
inline Bitboard bishop_rays(Square square) {
  return detail::kAttacks.from[square].diagonal | detail::kAttacks.from[square].antidiagonal;
}
inline Bitboard rook_rays(Square square) { return detail::kAttacks.from[square].straight; }

inline Bitboard bishop_attacks(Square square, Bitboard occupied) {
  const auto& from = detail::kAttacks.from[square];
  return detail::attacks_across_files(square, from.diagonal, occupied) |
         detail::attacks_across_files(square, from.antidiagonal, occupied);
}

inline Bitboard rook_attacks(Square square, Bitboard occupied) {
  const int file = file_of(square);
  const Bitboard index = detail::index_by_rank(occupied >> file & file_bits(kFileA));
  return detail::kAttacks.along_file_a[rank_of(square)][index] << file |
         detail::attacks_across_files(square, detail::kAttacks.from[square].rank, occupied);
}

inline Bitboard queen_attacks(Square square, Bitboard occupied) {
  return bishop_attacks(square, occupied) | rook_attacks(square, occupied);
}

/// For any type but the pawn.
[[gnu::always_inline]] inline Bitboard piece_attacks(PieceType type, Square square,
                                                     Bitboard occupied) {
  switch (type) {
    case kKnight:
      return knight_attacks(square);
    case kBishop:
      return bishop_attacks(square, occupied);
    case kRook:
      return rook_attacks(square, occupied);
    case kQueen:
      return queen_attacks(square, occupied);
    default:
      return king_attacks(square);
  }
}

/// The squares strictly between two on one line; otherwise none.
inline Bitboard between(Square a, Square b) { return detail::kAttacks.between[a][b]; }
/// The whole line, edge to edge, through two squares; none if they share no line.
inline Bitboard line_through(Square a, Square b) { return detail::kAttacks.line[a][b]; }

}  // namespace banyan
