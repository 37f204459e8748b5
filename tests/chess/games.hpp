#pragma once

#include <gmock/gmock.h>

#include <ostream>
#include <random>

#include "banyan/chess/fen.hpp"
#include "banyan/chess/movegen.hpp"
#include "banyan/chess/notation.hpp"
#include "support/refusal.hpp"

namespace banyan {
inline void PrintTo(const Position& position, std::ostream* out) { *out << to_fen(position, true); }
inline void PrintTo(Move move, std::ostream* out) { *out << to_uci(move, true); }
}  // namespace banyan

namespace banyan::test {

inline constexpr std::string_view kStartFen =
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
/// White has every kind of move here.
inline constexpr std::string_view kEveryKindFen =
    "r1n1k3/1P6/8/2PpP3/8/1p1p4/2P4P/R3K2R w KQ d6 0 1";

inline Position fen(std::string_view text) { return parse_fen(text, true); }

inline Position position_after(std::string_view line, Position position = Position::start()) {
  for (const Move move : parse_moves(position, line, false)) position = position.after(move);
  return position;
}

/// Kings and rooks on random files, with all castling rights and a few other men.
inline Position random_chess960(std::mt19937_64& random) {
  std::string rank = "rrrqb111";
  for (std::size_t i = rank.size() - 1; i > 0; --i) std::swap(rank[i], rank[random() % (i + 1)]);
  rank[rank.find('r', rank.find('r') + 1)] = 'k';
  std::string white = rank;
  for (char& letter : white) letter = static_cast<char>(std::toupper(letter));
  return fen(rank + "/pppppppp/8/8/8/8/PPPPPPPP/" + white + " w KQkq -");
}

/// Visits each position of seeded random games, standard and Chess960, until a test fails.
/// Castling, en passant and promotion are played whenever a coin allows.
void for_each_random_position(int games, auto visit) {
  std::mt19937_64 random{2024};
  for (int game = 0; game < games; ++game) {
    Position position = game % 2 == 0 ? Position::start() : random_chess960(random);
    for (int ply = 0; ply < 200; ++ply) {
      visit(position);
      ASSERT_FALSE(testing::Test::HasFailure()) << "in " << to_fen(position, true);
      const MoveList moves = legal_moves(position);
      if (moves.empty()) break;
      Move chosen = moves[random() % moves.size()];
      for (const Move move : moves) {
        if (!move.is_plain() && random() % 2 == 0) chosen = move;
      }
      position = position.after(chosen);
    }
  }
}

}  // namespace banyan::test
