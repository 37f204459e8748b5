#include "banyan/chess/movegen.hpp"

namespace banyan {
namespace {

/// A sink takes moves by the set, and says which of them it wants.
struct EveryMove {
  static constexpr Bitboard origins = kEverySquare;
  static constexpr Bitboard targets = kEverySquare;
};
struct SomeMoves {
  Bitboard origins;
  Bitboard targets;
};

template <class Wanted>
struct Lister : Wanted {
  MoveList& moves;

  void add(Move move) { moves.push_back(move); }
  void add_from(Square from, Bitboard set) {
    for (const Square to : Squares{set}) add({from, to});
  }
  void add_pawn_moves(int step, Bitboard set) {
    for (const Square to : Squares{set}) add({to - step, to});
  }
  void add_promotions(int step, Bitboard set) {
    for (const Square to : Squares{set}) {
      for (const PieceType type : {kQueen, kRook, kBishop, kKnight}) {
        add(Move::promoting(to - step, to, type));
      }
    }
  }
};

struct Counter : EveryMove {
  int count = 0;

  void add(Move /*move*/) { ++count; }
  void add_from(Square /*from*/, Bitboard set) { count += std::popcount(set); }
  void add_pawn_moves(int /*step*/, Bitboard set) { count += std::popcount(set); }
  void add_promotions(int /*step*/, Bitboard set) { count += 4 * std::popcount(set); }
};

/// Counts the moves that come before a plain one, without listing them.
struct Locator : Counter {
  Move wanted;
  int index = -1;

  void add_from(Square from, Bitboard set) {
    const int place = count + std::popcount(set & (square_bit(wanted.to()) - 1));
    index = from == wanted.from() && contains(set, wanted.to()) ? place : index;
    count += std::popcount(set);
  }
  void add_pawn_moves(int step, Bitboard set) { add_from(wanted.to() - step, set); }
};

/// What the enemy's pawns and king attack.
Bitboard guarded_closely(const Position& position, Color them) {
  return all_pawn_attacks(them, position.pieces(them, kPawn)) | king_attacks(position.king(them));
}

bool officer_attacks(const Position& position, Color them, Square square, Bitboard blockers) {
  return (position.officers_attacking(square, blockers) & position.pieces(them)) != 0;
}

/// The order of the calls to the sink is the disk format.
template <Color kUs, class Sink>
class Generator {
 public:
  Generator(const Position& position, Sink& sink)
      : position_{position},
        sink_{sink},
        king_{position.king(kUs)},
        occupied_{position.occupied()} {}

  void run() {
    const Bitboard checkers = position_.checkers();
    const Bitboard wanted = sink_.targets & ~ours();
    if (!more_than_one(checkers)) {
      const Bitboard answers =
          checkers == 0 ? kEverySquare : checkers | between(king_, first_square(checkers));
      const Bitboard pinned = find_pinned();
      add_pawns(answers & sink_.targets, pinned);
      add_pieces<kKnight>(answers & wanted, pinned);
      add_pieces<kBishop>(answers & wanted, pinned);
      add_pieces<kRook>(answers & wanted, pinned);
      add_pieces<kQueen>(answers & wanted, pinned);
    }
    if (!contains(sink_.origins, king_)) return;
    add_king_steps(wanted);
    if (checkers == 0) add_castling();
  }

 private:
  static constexpr int kStep = pawn_step(kUs);

  [[nodiscard]] Bitboard ours() const { return position_.pieces(kUs); }
  [[nodiscard]] Bitboard theirs() const { return position_.pieces(~kUs); }

  [[nodiscard]] Bitboard find_pinned() const {
    const Bitboard snipers = theirs() & ((bishop_rays(king_) & position_.diagonal_sliders()) |
                                         (rook_rays(king_) & position_.straight_sliders()));
    Bitboard pinned = 0;
    for (const Square sniper : Squares{snipers}) {
      const Bitboard blockers = between(king_, sniper) & occupied_;
      pinned |= more_than_one(blockers) ? 0 : blockers;
    }
    return pinned & ours();
  }

  void add_pawns(Bitboard targets, Bitboard pinned) {
    const Bitboard pawns = position_.pieces(kUs, kPawn) & sink_.origins;
    const auto free_along = [&](Bitboard line) { return pawns & (~pinned | line); };
    const auto& lines = detail::kAttacks.from[king_];
    const Bitboard line_to_a = kUs == kWhite ? lines.antidiagonal : lines.diagonal;
    const Bitboard line_to_h = kUs == kWhite ? lines.diagonal : lines.antidiagonal;

    const Bitboard steps = advanced(kUs, free_along(file_bits(file_of(king_)))) & ~occupied_;
    const Bitboard pushes = steps & targets;
    const Bitboard to_a = advanced(kUs, toward_file_a(free_along(line_to_a))) & theirs() & targets;
    const Bitboard to_h = advanced(kUs, toward_file_h(free_along(line_to_h))) & theirs() & targets;

    sink_.add_pawn_moves(kStep, pushes & ~kEndRanks);
    sink_.add_pawn_moves(2 * kStep,
                         advanced(kUs, steps & rank_bits(kUs, 2)) & ~occupied_ & targets);
    sink_.add_pawn_moves(kStep - 1, to_a & ~kEndRanks);
    sink_.add_pawn_moves(kStep + 1, to_h & ~kEndRanks);
    if (((pushes | to_a | to_h) & kEndRanks) != 0) {
      sink_.add_promotions(kStep, pushes & kEndRanks);
      sink_.add_promotions(kStep - 1, to_a & kEndRanks);
      sink_.add_promotions(kStep + 1, to_h & kEndRanks);
    }
    const Square passed = position_.en_passant();
    if (passed != kNoSquare && contains(sink_.targets, passed)) {
      for (const Square from : Squares{position_.en_passant_takers() & pawns}) {
        sink_.add(Move::en_passant(from, passed));
      }
    }
  }

  template <PieceType kType>
  void add_pieces(Bitboard targets, Bitboard pinned) {
    for (const Square from : Squares{position_.pieces(kUs, kType) & sink_.origins}) {
      Bitboard set = piece_attacks(kType, from, occupied_) & targets;
      if (contains(pinned, from)) [[unlikely]] {
        set &= line_through(king_, from);
      }
      sink_.add_from(from, set);
    }
  }

  void add_king_steps(Bitboard targets) {
    const Bitboard steps = king_attacks(king_) & targets & ~guarded_closely(position_, ~kUs);
    const Bitboard blockers = occupied_ ^ square_bit(king_);
    Bitboard safe = 0;
    for (const Square to : Squares{steps}) {
      safe |= Bitboard{!officer_attacks(position_, ~kUs, to, blockers)} << to;
    }
    sink_.add_from(king_, safe);
  }

  void add_castling() {
    for (const Square rook : Squares{position_.castling_rooks() & ours() & sink_.targets}) {
      const Move move = Move::castling(king_, rook);
      // In Chess960 the rook may have shielded the king's new square, so lift both.
      const Bitboard others = occupied_ ^ square_bit(king_) ^ square_bit(rook);
      const Bitboard king_path = path(king_, move.castled_king());
      if (((king_path | path(rook, move.castled_rook())) & others) != 0) continue;
      bool attacked = (king_path & guarded_closely(position_, ~kUs)) != 0;
      for (const Square square : Squares{king_path}) {
        attacked |= officer_attacks(position_, ~kUs, square, others);
      }
      if (!attacked) sink_.add(move);
    }
  }

  static Bitboard path(Square from, Square to) { return between(from, to) | square_bit(to); }

  const Position& position_;
  Sink& sink_;
  Square king_;
  Bitboard occupied_;
};

template <class Sink>
void generate(const Position& position, Sink& sink) {
  if (position.side_to_move() == kWhite) {
    Generator<kWhite, Sink>{position, sink}.run();
  } else {
    Generator<kBlack, Sink>{position, sink}.run();
  }
}

template <class Wanted>
MoveList list_moves(const Position& position, Wanted wanted) {
  MoveList moves;
  Lister<Wanted> lister{wanted, moves};
  generate(position, lister);
  return moves;
}

}  // namespace

[[gnu::flatten]] MoveList legal_moves(const Position& position) {
  return list_moves(position, EveryMove{});
}

[[gnu::flatten]] MoveList legal_moves_between(const Position& position, Bitboard origins,
                                              Bitboard targets) {
  return list_moves(position, SomeMoves{origins, targets});
}

[[gnu::flatten]] int count_legal_moves(const Position& position) {
  Counter counter;
  generate(position, counter);
  return counter.count;
}

[[gnu::flatten]] int index_of_plain_move(const Position& position, Move move) {
  Locator locator{.wanted = move};
  generate(position, locator);
  return locator.index;
}

bool detail::search_for_legal_move(const Position& position) {
  // In check or short of pawns, the king is the likeliest to have a move.
  const Color us = position.side_to_move();
  const Square king = position.king(us);
  const Bitboard barred = position.pieces(us) | guarded_closely(position, ~us);
  for (const Square to : Squares{king_attacks(king) & ~barred}) {
    if (!officer_attacks(position, ~us, to, position.occupied() ^ square_bit(king))) return true;
  }
  return count_legal_moves(position) > 0;
}

}  // namespace banyan
