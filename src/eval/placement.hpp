#pragma once

#include <array>
#include <bit>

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

/// Inputs that are on.
class Features {
 public:
  Features() {}  // Not defaulted, so that the storage is never cleared.

  void operator()(int feature) { features_[count_++] = feature; }
  [[nodiscard]] const int* begin() const { return features_.data(); }
  [[nodiscard]] const int* end() const { return begin() + count_; }

 private:
  std::array<int, 2 * (2 * 15 + 3)> features_;  ///< Activity, a side: two a man, and three more.
  std::size_t count_ = 0;
};

/// The inputs for the men on `squares`, in the view of `player`.
inline Features placement(const Position& position, Color player, Bitboard squares = kEverySquare) {
  const View view{position, player};
  Features features;
  for (const Square square : Squares{position.occupied() & squares}) {
    const Piece piece = position.piece_at(square);
    features(view.feature(color_of(piece), type_of(piece), square));
  }
  return features;
}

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
