#pragma once

#include <array>
#include <bit>
#include <span>

#include "banyan/chess/position.hpp"

namespace banyan::net {
inline constexpr int kPlacementFeatures = 2 * 6 * 64;

/// By piece type. The network learns only what these leave out, so it stays sane with nine
/// queens.
inline constexpr std::array<int, kNoPieceType + 1> kPieceValue{80, 300, 300, 450, 850, 0, 0};

/// How one player sees the board: from that player's side, with its king on the queenside.
class View {
 public:
  View(const Position& position, Color player)
      : mask_{(player == kWhite ? 0 : 64 + 56) +
              (file_of(position.king(player)) > kFileD ? 7 : 0)} {}

  /// The input that says "such a piece stands here".
  [[nodiscard]] int feature(Color color, PieceType type, Square square) const {
    return 128 * type + ((64 * color + square) ^ mask_);
  }
  bool operator==(const View&) const = default;

 private:
  int mask_;
};

/// The inputs for the men on `squares`, in the view of `player`.
class Placement {
 public:
  Placement(const Position& position, Color player, Bitboard squares = kEverySquare) {
    const View view{position, player};
    for (const Square square : Squares{position.occupied() & squares}) {
      const Piece piece = position.piece_at(square);
      features_[count_++] = view.feature(color_of(piece), type_of(piece), square);
    }
  }
  [[nodiscard]] std::span<const int> features() const { return {features_.data(), count_}; }

 private:
  std::array<int, 32> features_;
  std::size_t count_ = 0;
};

/// For the side to move.
inline int material_balance(const Position& position) {
  const Color us = position.side_to_move();
  int balance = 0;
  for (const PieceType type : {kPawn, kKnight, kBishop, kRook, kQueen}) {
    balance += kPieceValue[type] * (std::popcount(position.pieces(us, type)) -
                                    std::popcount(position.pieces(~us, type)));
  }
  return balance;
}

}  // namespace banyan::net
