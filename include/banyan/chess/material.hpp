#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "banyan/chess/position.hpp"

namespace banyan {

/// What one more such man adds to a material signature.
constexpr std::uint64_t material_unit(Color color, PieceType type) {
  return std::uint64_t{1} << 4 * (5 * color + type);
}

/// The ten counts of men other than kings, four bits each.
inline std::uint64_t material_signature(const Position& position) {
  std::uint64_t signature = 0;
  for (const Color color : {kWhite, kBlack}) {
    for (const PieceType type : {kPawn, kKnight, kBishop, kRook, kQueen}) {
      signature += material_unit(color, type) * std::popcount(position.pieces(color, type));
    }
  }
  return signature;
}

/// One side's men, held against those that it starts with.
struct Army {
  Army(const Board& board, Color color)
      : lost_pawns{8 - std::popcount(board.pieces(color, kPawn))} {
    constexpr std::array kAtStart{8, 2, 2, 2, 1};
    for (const PieceType type : {kKnight, kBishop, kRook, kQueen}) {
      const int surplus = std::popcount(board.pieces(color, type)) - kAtStart[type];
      lost_pawns -= std::max(surplus, 0);
      promoted |= PieceTypeSet{surplus > 0} << type;
      short_of |= PieceTypeSet{surplus < 0} << type;
    }
  }

  /// The types of which the side could have one more.
  [[nodiscard]] PieceTypeSet could_have_lost() const {
    return lost_pawns > 0 ? kAllButKing : short_of;
  }
  /// The types of which one could be a pawn instead.
  [[nodiscard]] PieceTypeSet could_have_promoted() const {
    return lost_pawns > 0 ? kAllButKing & ~type_bit(kPawn) : promoted;
  }

  int lost_pawns;  ///< Missing, and not needed to explain a surplus. Negative: no game gets here.
  PieceTypeSet promoted = 0;
  PieceTypeSet short_of = 0;
};

}  // namespace banyan
