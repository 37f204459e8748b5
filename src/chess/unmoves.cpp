#include "banyan/chess/unmoves.hpp"

#include <algorithm>

#include "banyan/chess/movegen.hpp"

namespace banyan {

std::optional<int> index_of_move_to(const Position& parent, const Position& child) {
  const Color us = parent.side_to_move();
  const Bitboard changed = parent.pieces(us) ^ child.pieces(us);
  const Bitboard left = changed & parent.pieces(us);
  if (std::has_single_bit(left) && std::has_single_bit(changed ^ left)) {
    const Move plain{first_square(left), first_square(changed ^ left)};
    const int index = index_of_plain_move(parent, plain);
    if (index >= 0 && parent.after(plain) == child) return index;
  }
  const MoveList moves = legal_moves(parent);
  const Move* found = std::ranges::find_if(moves, [&](Move move) {
    const Bitboard ends = square_bit(move.from()) | square_bit(move.to());
    return (ends == changed || move.is_castling()) && parent.after(move) == child;
  });
  if (found == moves.end()) return std::nullopt;
  return static_cast<int>(found - moves.begin());
}

}  // namespace banyan
