#pragma once

#include <array>
#include <cstddef>

#include "banyan/chess/position.hpp"

namespace banyan {

class MoveList {
 public:
  static constexpr std::size_t kCapacity = 256;

  MoveList() {}  // Not defaulted, so that `MoveList{}` does not clear the storage either.

  void push_back(Move move) { moves_[size_++] = move; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  Move operator[](std::size_t index) const { return moves_[index]; }
  Move& operator[](std::size_t index) { return moves_[index]; }
  [[nodiscard]] const Move* begin() const { return moves_.data(); }
  [[nodiscard]] const Move* end() const { return begin() + size_; }
  Move* begin() { return moves_.data(); }
  Move* end() { return begin() + size_; }

 private:
  std::size_t size_ = 0;
  std::array<Move, kCapacity> moves_;
};

/// In the frozen order of docs/format-positions.md: trees store no moves, only places in this list.
[[nodiscard]] MoveList legal_moves(const Position& position);
[[nodiscard]] int count_legal_moves(const Position& position);
/// The place in legal_moves of a move that is_plain, or -1 if it is not there.
[[nodiscard]] int index_of_plain_move(const Position& position, Move move);
/// The legal moves from a square of `origins` to one of `targets`.
[[nodiscard]] MoveList legal_moves_between(const Position& position, Bitboard origins,
                                           Bitboard targets);

namespace detail {
[[nodiscard]] bool search_for_legal_move(const Position& position);
}

[[nodiscard]] inline bool has_legal_move(const Position& position) {
  // Nearly always some pawn can step forward that shares no line with its king, so is not pinned.
  const Color us = position.side_to_move();
  const Square king = position.king(us);
  const Bitboard free_pawns = position.pieces(us, kPawn) & ~(bishop_rays(king) | rook_rays(king));
  const Bitboard steps = std::rotl(free_pawns, pawn_step(us)) & ~position.occupied();
  return (steps != 0 && !position.in_check()) || detail::search_for_legal_move(position);
}

}  // namespace banyan
