#include "banyan/chess/legality.hpp"

#include <fmt/format.h>

#include "banyan/chess/fen.hpp"
#include "banyan/chess/material.hpp"

namespace banyan {
namespace {

using Verdict = std::optional<Illegality>;

Verdict check_men(const Board& board, Color color) {
  const auto has = [&](int count, std::string_view what, std::string_view remedy) {
    return Illegality{fmt::format("{} has {} {}", color_name(color), count, what), remedy};
  };
  const int kings = std::popcount(board.pieces(color, kKing));
  if (kings != 1) return has(kings, "kings", "Give each side one: K for White, k for Black.");
  const int men = std::popcount(board.by_color[color]);
  if (men > 16) return has(men, "men", "A side has at most 16.");
  const int pawns = std::popcount(board.pieces(color, kPawn));
  if (pawns > 8) return has(pawns, "pawns", "A side has at most 8.");
  if (const int lost = Army{board, color}.lost_pawns; lost < 0) {
    return Illegality{fmt::format("{} has more promoted pieces ({}) than missing pawns ({})",
                                  color_name(color), 8 - pawns - lost, 8 - pawns),
                      "Take off a pawn or a promoted piece."};
  }
  if (const Bitboard stranded = board.pieces(color, kPawn) & kEndRanks) {
    return Illegality{fmt::format("a pawn stands on {}", square_name(first_square(stranded))),
                      "Pawns stand on ranks 2 to 7."};
  }
  return std::nullopt;
}

Verdict check_castling(const Board& board, Color color) {
  const Bitboard rooks = board.castling_rooks & board.by_color[color];
  if (rooks == 0) return std::nullopt;
  const Bitboard king = board.pieces(color, kKing);
  const auto refuse = [&](std::string_view why) {
    return Illegality{fmt::format("{} has {}", color_name(color), why),
                      "Correct the castling rights; - means none."};
  };
  if (((rooks | king) & ~rank_bits(color, 0)) != 0) {
    return refuse("a castling right, but its king or rook has left the back rank");
  }
  if (more_than_one(rooks & (king - 1)) || more_than_one(rooks & ~(king - 1))) {
    return refuse("two castling rights on one side of the king");
  }
  return std::nullopt;
}

Verdict check_en_passant(const Board& board) {
  if (board.en_passant == kNoSquare || follows_double_push(board, board.en_passant)) {
    return std::nullopt;
  }
  return Illegality{fmt::format("no pawn has just passed {}", square_name(board.en_passant)),
                    "Correct the en-passant square; - means none."};
}

Verdict check_checks(const Position& position) {
  const Color us = position.side_to_move();
  if ((position.attackers_to(position.king(~us), position.occupied()) & position.pieces(us)) != 0) {
    return Illegality{
        fmt::format("{} is in check, but it is {}'s move", color_name(~us), color_name(us)),
        "Check the side to move, and that the kings do not touch."};
  }
  if (const int checkers = std::popcount(position.checkers()); checkers > 2) {
    return Illegality{fmt::format("{} is in check from {} men", color_name(us), checkers),
                      "No move gives more than a double check."};
  }
  return std::nullopt;
}

}  // namespace

bool follows_double_push(const Board& board, Square passed) {
  const Color mover = ~board.side_to_move;
  return rank_of(passed) == relative_rank(mover, 2) && board.on_square[passed] == kNoPiece &&
         board.on_square[passed - pawn_step(mover)] == kNoPiece &&
         board.on_square[passed + pawn_step(mover)] == make_piece(mover, kPawn);
}

std::optional<Illegality> find_illegality(const Board& board) {
  for (const Color color : {kWhite, kBlack}) {
    if (Verdict verdict = check_men(board, color)) return verdict;
    if (Verdict verdict = check_castling(board, color)) return verdict;
  }
  if (Verdict verdict = check_en_passant(board)) return verdict;
  return check_checks(Position{board});
}

}  // namespace banyan
