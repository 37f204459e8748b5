#include "banyan/chess/perft.hpp"

#include "banyan/chess/movegen.hpp"

namespace banyan {

std::uint64_t perft(const Position& position, int depth) {
  if (depth <= 0) return 1;
  if (depth == 1) return count_legal_moves(position);
  std::uint64_t paths = 0;
  for (const Move move : legal_moves(position)) paths += perft(position.after(move), depth - 1);
  return paths;
}

}  // namespace banyan
