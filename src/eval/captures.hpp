#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "banyan/chess/position.hpp"
#include "banyan/tree/score.hpp"
#include "eval/placement.hpp"

namespace banyan::net {

/// Where the least valuable of `men` stands.
inline Square cheapest(const Position& position, Bitboard men) {
  Bitboard choice = men;
  for (const PieceType type : {kQueen, kRook, kBishop, kKnight, kPawn}) {
    const Bitboard of_type = men & position.pieces(type);
    choice = of_type != 0 ? of_type : choice;
  }
  return first_square(choice);
}

/// What `side` wins by taking the man worth `prize` on `square`, if both sides go on taking there,
/// cheapest man first, for as long as it pays. Pins are ignored.
inline int exchange(const Position& position, Square square, Bitboard occupied, Color side,
                    int prize) {
  int balance = 0, least = 0, most = prize;
  for (bool ours = true; least < most; ours = !ours, side = ~side) {
    const Bitboard attackers =
        position.attackers_to(square, occupied) & occupied & position.pieces(side);
    if (attackers == 0) break;
    const Square from = cheapest(position, attackers);
    occupied ^= square_bit(from);
    balance += ours ? prize : -prize;
    prize = position.type_at(from) == kKing ? kMaxEstimate : kPieceValue[position.type_at(from)];
    // The other side may stop here, and can do no better than to take the taker for nothing.
    if (ours) {
      most = std::min(most, balance);
      if (balance - prize >= most) break;
    } else {
      least = std::max(least, std::min(balance, most));
      if (balance + prize <= least) break;
    }
  }
  return std::max(least, std::min(balance, most));
}

/// The captures and promotions that lose no material, with one move for each square, best first.
class GoodCaptures {
 public:
  struct Entry {
    Move move;
    int gain;
  };

  /// `position` must not be check. Captures are sought on `targets` alone.
  GoodCaptures(const Position& position, Bitboard targets) {
    const Color us = position.side_to_move();
    const Bitboard occupied = position.occupied();
    for (const Square to : Squares{targets}) {
      for (Bitboard men = position.attackers_to(to, occupied) & position.pieces(us); men != 0;) {
        const Square from = cheapest(position, men);
        if (consider(position, from, to)) break;
        men ^= square_bit(from);
      }
    }
    for (const Square to : Squares{promotion_squares(position)}) {
      consider(position, to - pawn_step(us), to);
    }
    if (position.en_passant() != kNoSquare) {
      const Square to = position.en_passant();
      add(position, Move::en_passant(first_square(position.en_passant_takers()), to));
    }
  }

  /// False if the list would surely be empty.
  static bool may_exist(const Position& position, Bitboard targets) {
    return (targets | promotion_squares(position)) != 0 || position.en_passant() != kNoSquare;
  }

  [[nodiscard]] std::span<const Entry> entries() const { return {entries_.data(), count_}; }

 private:
  static Bitboard promotion_squares(const Position& position) {
    const Color us = position.side_to_move();
    return advanced(us, position.pieces(us, kPawn)) & kEndRanks & ~position.occupied();
  }

  /// False if the move is illegal.
  bool consider(const Position& position, Square from, Square to) {
    const Color us = position.side_to_move();
    const Square king = position.king(us);
    const Bitboard occupied = (position.occupied() ^ square_bit(from)) | square_bit(to);
    const Bitboard enemies = position.pieces(~us) & ~square_bit(to);
    if (from == king) {
      if ((position.attackers_to(to, occupied) & enemies) != 0) return false;
    } else if ((line_through(king, from) & enemies &
                (position.diagonal_sliders() | position.straight_sliders())) != 0 &&
               (position.officers_attacking(king, occupied) & enemies) != 0) {
      return false;
    }
    const bool promotes = contains(kEndRanks, to) && position.type_at(from) == kPawn;
    add(position, promotes ? Move::promoting(from, to, kQueen) : Move{from, to});
    return true;
  }

  void add(const Position& position, Move move) {
    const int lifted = kPieceValue[position.type_at(move.from())];
    const int dropped = move.is_promotion() ? kPieceValue[kQueen] : lifted;
    const int gain = kPieceValue[position.captured_by(move)] + dropped - lifted -
                     exchange(position, move.to(), position.occupied() ^ square_bit(move.from()),
                              ~position.side_to_move(), dropped);
    if (gain < 0) return;
    std::size_t place = count_++;
    for (; place > 0 && entries_[place - 1].gain < gain; --place)
      entries_[place] = entries_[place - 1];
    entries_[place] = {move, gain};
  }

  std::array<Entry, 15 + 8 + 1> entries_;  ///< Captures, promotions and en passant.
  std::size_t count_ = 0;
};

}  // namespace banyan::net
