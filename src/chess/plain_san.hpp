#pragma once

#include <array>

#include "banyan/chess/position.hpp"
#include "text.hpp"

namespace banyan {

/// A shortcut for moves written like "e4", "exd5", "Nf3" or "Nbxd2+", where just one man fits.
/// Returns the length read, or 0 to leave the move to `match_move`. `text` must end in a NUL.
[[gnu::always_inline]] inline int match_plain_san(const Position& position, const char* text,
                                                  Move& move) {
  static constexpr auto kTypes = [] {
    std::array<PieceType, 256> types{};
    types.fill(kNoPieceType);
    for (char file = 'a'; file <= 'h'; ++file) types[file] = kPawn;
    for (const PieceType type : {kKnight, kBishop, kRook, kQueen, kKing}) {
      types[kPieceLetters[type]] = type;
    }
    return types;
  }();
  const PieceType type = kTypes[static_cast<unsigned char>(text[0])];
  if (type == kNoPieceType || text[1] == '\0') return 0;
  Bitboard named = kEverySquare;
  if ((type != kPawn) & (text[2] >= 'a') & (text[1] != 'x')) [[unlikely]] {
    if (!text::is_file(text[1]) && !text::is_rank(text[1])) return 0;
    named = text::is_file(text[1]) ? file_bits(text[1] - 'a') : rank_bits(text[1] - '1');
  }
  const int hint = named == kEverySquare ? 0 : 1;
  const bool takes = text[1 + hint] == 'x';
  const int target = hint + int{takes} + int{takes | (type != kPawn)};
  const unsigned file = text[target] - 'a';
  if (file >= 8) return 0;
  const unsigned rank = text[target + 1] - '1';
  if (rank >= 8) return 0;
  const int length = target + 2 + int{text[target + 2] == '+'};
  if (static_cast<unsigned char>(text[length]) > ' ') return 0;

  // Working out every kind of man costs less than a mispredicted branch.
  const Color us = position.side_to_move();
  const Square to = make_square(static_cast<int>(file), static_cast<int>(rank));
  const Bitboard occupied = position.occupied();
  const Bitboard diagonal = bishop_attacks(to, occupied);
  const Bitboard straight = rook_attacks(to, occupied);
  const Bitboard behind = advanced(~us, square_bit(to) & ~occupied & ~kEndRanks);
  const Bitboard pushers = behind | advanced(~us, behind & ~occupied & rank_bits(us, 2));
  const Bitboard takers = all_pawn_attacks(~us, square_bit(to) & occupied & ~kEndRanks) &
                          file_bits((text[0] - 'a') & 7);
  const Bitboard if_takes = -Bitboard{takes};
  const std::array<Bitboard, 6> origins{(takers & if_takes) | (pushers & ~if_takes),
                                        knight_attacks(to),
                                        diagonal,
                                        straight,
                                        diagonal | straight,
                                        king_attacks(to)};
  const Bitboard movers = origins[type] & position.pieces(us, type) & named;
  if (!std::has_single_bit(movers) || contains(position.pieces(us), to)) return 0;

  const Square from = first_square(movers);
  const Square king = position.king(us);
  const Bitboard enemies = position.pieces(~us) & ~square_bit(to);
  const Bitboard sliders = (bishop_rays(king) & position.diagonal_sliders()) |
                           (rook_rays(king) & position.straight_sliders());
  const Bitboard threats = position.checkers() | (line_through(king, from) & sliders & enemies);
  if ((type == kKing) | (threats != 0)) {
    const Bitboard blockers = (occupied ^ movers) | square_bit(to);
    if ((position.attackers_to(type == kKing ? to : king, blockers) & enemies) != 0) return 0;
  }
  move = Move{from, to};
  return length;
}

}  // namespace banyan
