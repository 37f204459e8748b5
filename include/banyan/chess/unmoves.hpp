#pragma once

#include <optional>

#include "banyan/chess/key.hpp"
#include "banyan/chess/material.hpp"

namespace banyan {
namespace detail {

/// Takes back, in keys alone, each move that `us_` may just have made.
template <class Visit>
class Unmover {
 public:
  Unmover(const Position& child, Key child_key, PieceTypeSet uncapturable, Visit& visit)
      : child_{child},
        visit_{visit},
        key_{child_key ^ turn_key()},
        us_{~child.side_to_move()},
        their_king_{child.king(~us_)},
        occupied_{child.occupied()},
        lost_{Army{child.board(), ~us_}.could_have_lost()},
        uncapturable_{lost_ & uncapturable} {}

  void run(bool chess960) {
    if (child_.en_passant() != kNoSquare) {
      const Square to = child_.en_passant() + pawn_step(us_);
      visit_(lifted(to) ^ piece_key(us_, kPawn, to - 2 * pawn_step(us_)));
      return;
    }
    unmove_pawns();
    unmove_pieces<kKnight>(child_.pieces(us_, kKnight));
    unmove_pieces<kBishop>(child_.pieces(us_, kBishop));
    unmove_pieces<kRook>(child_.pieces(us_, kRook) & ~child_.castling_rooks());
    unmove_pieces<kQueen>(child_.pieces(us_, kQueen));
    unpromote();
    if ((child_.castling_rooks() & child_.pieces(us_)) == 0) {
      unmove_pieces<kKing>(child_.pieces(us_, kKing));
      uncastle(chess960);
    }
  }

 private:
  [[nodiscard]] Key lifted(Square to) const { return key_ ^ piece_key(child_.piece_at(to), to); }

  /// Their king was not in check before our move, so the man on `to` had blocked any other checker.
  [[nodiscard]] Bitboard possible_origins(Square to) const {
    Bitboard origins = ~occupied_;
    for (const Square checker : Squares{child_.checkers() & ~square_bit(to)}) {
      origins &= between(their_king_, checker);
    }
    return origins;
  }

  void put_back(Key key, PieceType type, Bitboard origins) {
    for (const Square from : Squares{origins}) visit_(key ^ piece_key(us_, type, from));
  }

  void uncapture(Square to, PieceType type, Bitboard origins, PieceTypeSet victims) {
    if (contains(kEndRanks, to)) victims &= ~type_bit(kPawn);
    for (; victims != 0; victims &= victims - 1) {
      const auto victim = static_cast<PieceType>(std::countr_zero(victims));
      put_back(lifted(to) ^ piece_key(~us_, victim, to), type, origins);
    }
  }

  template <PieceType kType>
  void unmove_pieces(Bitboard men) {
    if (men == 0) return;
    const Bitboard checking = piece_attacks(kType, their_king_, occupied_);
    for (const Square to : Squares{men}) {
      const Bitboard origins =
          piece_attacks(kType, to, occupied_) & possible_origins(to) & ~checking;
      if (origins == 0) continue;
      put_back(lifted(to), kType, origins);
      uncapture(to, kType, origins, uncapturable_);
    }
  }

  /// Where a pawn of ours may have stood: on no end rank, and not checking.
  [[nodiscard]] Bitboard pawn_squares() const {
    return ~(occupied_ | kEndRanks | pawn_attacks(~us_, their_king_));
  }

  void unmove_pawns() {
    const Bitboard allowed = pawn_squares();
    for (const Square to : Squares{child_.pieces(us_, kPawn) & ~rank_bits(us_, 1)}) {
      const Bitboard origins = allowed & possible_origins(to);
      const Bitboard behind = square_bit(to - pawn_step(us_)) & ~occupied_;
      const Bitboard two_behind = advanced(~us_, behind) & rank_bits(us_, 1);
      put_back(lifted(to), kPawn, (behind | two_behind) & origins);
      uncapture(to, kPawn, pawn_attacks(~us_, to) & origins, uncapturable_);
      if (contains(rank_bits(us_, 5), to) && (uncapturable_ & type_bit(kPawn)) != 0) {
        untake_en_passant(to, allowed);
      }
    }
  }

  /// Here the victim, too, may have blocked a check, so possible_origins() does not apply.
  void untake_en_passant(Square to, Bitboard allowed) {
    const Square victim = to - pawn_step(us_);
    if (contains(occupied_, victim) || contains(occupied_, to + pawn_step(us_))) return;
    put_back(lifted(to) ^ piece_key(~us_, kPawn, victim), kPawn, pawn_attacks(~us_, to) & allowed);
  }

  void unpromote() {
    const Bitboard arrivals = child_.pieces(us_) & rank_bits(us_, 7);
    if (arrivals == 0) return;
    const PieceTypeSet promoted = Army{child_.board(), us_}.could_have_promoted();
    for (const Square to : Squares{arrivals}) {
      if ((promoted & type_bit(child_.type_at(to))) == 0) continue;
      const Bitboard origins = pawn_squares() & possible_origins(to);
      put_back(lifted(to), kPawn, square_bit(to - pawn_step(us_)) & origins);
      uncapture(to, kPawn, pawn_attacks(~us_, to) & origins, lost_);
    }
  }

  void uncastle(bool chess960) {
    const Square king = child_.king(us_);
    const Square corner = make_square(kFileA, relative_rank(us_, 0));
    const bool king_side = king == corner + kFileG;
    if (!king_side && king != corner + kFileC) return;
    const Square rook = king_side ? king - 1 : king + 1;
    if (child_.piece_at(rook) != make_piece(us_, kRook)) return;

    // Both came along the rank, from squares that they reach without passing another man.
    const Bitboard others = occupied_ ^ square_bit(king) ^ square_bit(rook);
    const Bitboard reach =
        (rook_attacks(king, others) | square_bit(king)) & rank_bits(us_, 0) & ~others;
    const Bitboard king_origins = chess960 ? reach : reach & file_bits(kFileE);
    const Bitboard rook_origins =
        chess960 ? reach : reach & (file_bits(kFileA) | file_bits(kFileH));
    for (const Square from : Squares{king_origins}) {
      for (const Square rook_from : Squares{rook_origins & ~square_bit(from)}) {
        if ((rook_from > from) != king_side) continue;
        visit_(key_ ^ castling_key(us_, Move::castling(from, rook_from)));
      }
    }
  }

  const Position& child_;
  Visit& visit_;
  Key key_;  ///< The child's men, with us to move.
  Color us_;
  Square their_king_;
  Bitboard occupied_;
  PieceTypeSet lost_;
  PieceTypeSet uncapturable_;
};

}  // namespace detail

/// Calls `visit(Key)` once for each placement from which one move could have led to `child`. It
/// misses no legal parent but may name impossible ones, so check each hit with index_of_move_to().
/// Captures restore only the types in `uncapturable`, unless they also promote. Turning `chess960`
/// off saves the keys of castling from squares other than the standard ones.
template <class Visit>
void for_each_parent_key(const Position& child, Key child_key, PieceTypeSet uncapturable,
                         Visit visit, bool chess960 = true) {
  detail::Unmover<Visit>{child, child_key, uncapturable, visit}.run(chess960);
}

/// The place in `legal_moves(parent)` of the move that reaches exactly `child`, if one does.
[[nodiscard]] std::optional<int> index_of_move_to(const Position& parent, const Position& child);

}  // namespace banyan
