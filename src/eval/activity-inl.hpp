// Highway includes this file once for each instruction set, hence the toggling guard.
#if defined(BANYAN_EVAL_ACTIVITY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BANYAN_EVAL_ACTIVITY_INL
#undef BANYAN_EVAL_ACTIVITY_INL
#else
#define BANYAN_EVAL_ACTIVITY_INL
#endif

#include <array>

#include "banyan/chess/position.hpp"
#include "eval/activity.hpp"
#include "eval/lanes-inl.hpp"
#include "eval/placement.hpp"

HWY_BEFORE_NAMESPACE();
namespace banyan::net::HWY_NAMESPACE {

/// How many positions fill a vector.
inline constexpr std::size_t kAtOnce = MaxLanes(hn::CappedTag<Bitboard, 8>{}) / 2;

/// What a small network cannot learn from placement alone: mobility, threats, king safety and
/// pawn structure. These inputs are found afresh, for both sides of several positions at once.
template <std::size_t kPositions>
class Activity {
 public:
  /// The same player must be to move on all the boards.
  HWY_INLINE explicit Activity(const std::array<const Board*, kPositions>& boards)
      : mover_{boards[0]->side_to_move} {
    Side us;
    us.men = upright(gather(d, boards.data(), [](const Board& board) HWY_ATTR {
      // One wide load would have to wait for the two stores of the move just made.
      return InterleaveLower(kPair, Set(kPair, board.by_color[kWhite]),
                             Set(kPair, board.by_color[kBlack]));
    }));
    for (const PieceType type : kTypes) {
      us.pieces[type] = us.men & upright(gather(d, boards.data(), [=](const Board& board) HWY_ATTR {
                          return Set(kPair, board.by_type[type]);
                        }));
    }
    const V pawns = us.pieces[kPawn];
    us.add_attacks(kPawn, stepped<-1, 1>(pawns));
    us.add_attacks(kPawn, stepped<1, 1>(pawns));
    us.add_attacks(kKing, king_reach(us.pieces[kKing]));

    const Terrain terrain{.occupied = us.men | opposite(us.men),
                          .pawn_files = filled<1>(filled<-1>(pawns)),
                          .barred = filled<-1>(shifted<-8>(opposite(pawns)))};
    add_mobility(us, terrain);
    const Side them = us.opponent();
    add_king(us, them, terrain);
    add_pawns(us, them, terrain);
    add_threats(us, them);
  }

  /// Calls `visit(std::size_t)` for each input that is on in one position, and for some kNoFeature.
  HWY_INLINE void for_each_input(std::size_t position, auto visit) const {
    for (std::size_t i = 0; i < count_; ++i) {
      visit(features_[i][2 * position]);
      visit(features_[i][2 * position + 1]);
    }
  }

  /// Enemy men that the side to move might take without loss.
  [[nodiscard]] Bitboard targets(std::size_t position) const {
    return targets_[2 * position + ~mover_];
  }

  /// The most that one such capture seems to win, going by attacks and defences alone.
  [[nodiscard]] int likely_gain(std::size_t position) const {
    return static_cast<int>(likely_gain_[2 * position + ~mover_]);
  }

 private:
  static constexpr hn::Full128<Bitboard> kPair{};
  static constexpr hn::FixedTag<Bitboard, 2 * kPositions> d{};
  static constexpr std::array kTypes{kPawn, kKnight, kBishop, kRook, kQueen, kKing};
  using V = hn::Vec<decltype(d)>;
  using Stored = std::array<std::uint64_t, 2 * kPositions>;

  /// One player's men, and the squares that they attack.
  struct Side {
    HWY_INLINE void add_attacks(PieceType type, V squares) {
      attacks[type] = attacks[type] | squares;
      twice = OrAnd(twice, all, squares);
      all = all | squares;
    }
    [[nodiscard]] HWY_INLINE Side opponent() const {
      Side them{.men = opposite(men), .all = opposite(all), .twice = opposite(twice)};
      for (const PieceType type : kTypes) them.attacks[type] = opposite(attacks[type]);
      return them;
    }

    V men = {}, all = {}, twice = {};
    V pieces[6] = {}, attacks[6] = {};
  };
  struct Terrain {
    V occupied;
    V pawn_files;  ///< Those that hold a pawn of ours.
    V barred;      ///< What lies ahead of their pawns.
  };

  template <class D>
  static HWY_INLINE hn::Vec<D> gather(D whole, const Board* const* boards, auto pair_of) {
    if constexpr (MaxLanes(D{}) == 2) {
      return pair_of(**boards);
    } else {
      const hn::Half<D> half;
      return Combine(whole, gather(half, boards + MaxLanes(D{}) / 4, pair_of),
                     gather(half, boards, pair_of));
    }
  }

  [[nodiscard]] HWY_INLINE V numbered(int group, V place) const {
    static constexpr std::array<std::uint64_t, 3> kFirst{0, kSideFeatures, 0};
    return LoadDup128(d, &kFirst[mover_]) + Set(d, group) + place;
  }
  HWY_INLINE void note(int group, V place) {
    Store(numbered(group, place), d, features_[count_++].data());
  }
  /// Only in the lanes that have a `man`.
  HWY_INLINE void note(int group, V place, V man) {
    const V feature = IfThenElse(man == Zero(d), Set(d, kNoFeature), numbered(group, place));
    Store(feature, d, features_[count_++].data());
  }

  /// For each piece: its safe moves, its attacks beside the enemy king, and one fact about its
  /// square: an outpost, a good bishop, an open file, or a queen that a pawn attacks.
  HWY_INLINE void add_mobility(Side& us, const Terrain& terrain) {
    const V by_pawn = opposite(us.attacks[kPawn]), their_ring = opposite(us.attacks[kKing]);
    const V safe = Not(us.men | by_pawn);
    const auto add = [&](PieceType type, V marked, auto reach_of) HWY_ATTR {
      for (V left = us.pieces[type]; !all_empty(left);) {
        const V man = pop_each(left), reach = reach_of(man);
        us.add_attacks(type, reach);
        const V moves = type == kQueen ? shifted<-1>(count(reach & safe)) : count(reach & safe);
        const V near_king = reach & their_ring;
        note(kMobility + (type - kKnight) * 96,
             times(moves, 6) + if_any(near_king, 2) +
                 if_any(near_king & (near_king - Set(d, 1)), 2) + if_any(man & marked, 1),
             man);
      }
    };
    const V occupied = terrain.occupied, pawns = us.pieces[kPawn],
            dark = upright(Set(d, kDarkSquares));
    const auto dark_pawns = is_any(excess(count(pawns & dark), count(AndNot(dark, pawns))));
    add(kKnight, Not(beside(terrain.barred)), [&](V man) HWY_ATTR { return knight_reach(man); });
    add(kBishop, IfThenElse(dark_pawns, Not(dark), dark),
        [&](V man) HWY_ATTR { return bishop_reach(man, occupied); });
    add(kRook, Not(terrain.pawn_files), [&](V man) HWY_ATTR { return rook_reach(man, occupied); });
    add(kQueen, by_pawn,
        [&](V man) HWY_ATTR { return bishop_reach(man, occupied) | rook_reach(man, occupied); });
  }

  /// The safe checks that our king may face, its flights, and the weak squares beside it.
  HWY_INLINE void add_king(const Side& us, const Side& them, const Terrain& terrain) {
    const V king = us.pieces[kKing], ring = us.attacks[kKing];
    const V weak = AndNot(us.twice, them.all) & (Not(us.all) | ring);
    const V safe = AndNot(them.men, Not(us.all) | (weak & them.twice));
    const V diagonal = bishop_reach(king, terrain.occupied) & safe;
    const V straight = rook_reach(king, terrain.occupied) & safe;
    note(kChecks, if_any(knight_reach(king) & safe & them.attacks[kKnight], 3) +
                      if_any(diagonal & them.attacks[kBishop], 6) +
                      if_any(straight & them.attacks[kRook], 12) +
                      if_any((diagonal | straight) & them.attacks[kQueen], 24) +
                      at_most(count(AndNot(us.men | them.all, ring)), 2));
    note(kShelter, times(at_most(count(ring & weak), 4), 4) +
                       count(AndNot(terrain.pawn_files, king | beside(king))));
  }

  /// Weak pawns, and for each passed pawn its rank, the enemy king's distance and what stops it.
  HWY_INLINE void add_pawns(const Side& us, const Side& them, const Terrain& terrain) {
    const V pawns = us.pieces[kPawn], behind = filled<-1>(shifted<-8>(pawns));
    const V isolated = AndNot(beside(terrain.pawn_files), pawns);
    const V connected = pawns & (us.attacks[kPawn] | beside(pawns));
    note(kStructure, times(at_most(count(isolated), 3), 12) +
                         times(at_most(count(pawns & behind), 2), 4) +
                         shifted<-1>(at_most(count(connected), 7)));

    for (V left = AndNot(terrain.barred | beside(terrain.barred) | behind, pawns);
         !all_empty(left);) {
      const V man = pop_each(left), one = Set(d, 1), last = Set(d, 7);
      const V square = count(man - one), king = count(opposite(us.pieces[kKing]) - one);
      const V files = excess(square & last, king & last) | excess(king & last, square & last);
      const V distance = larger(last - shifted<-3>(king), files);
      const V blocked = terrain.occupied & shifted<8>(man);
      const V guarded = AndNot(us.all, them.all) & shifted<8>(man);
      note(kPassers - 8 * 3,
           times(AndNot(last, square) + distance, 3) + if_any(blocked, 1) +
               if_any(blocked | guarded, 1),
           man);
    }
  }

  /// For each of our men under attack: its cheapest attacker, and who has more on the square.
  HWY_INLINE void add_threats(const Side& us, const Side& them) {
    const V by_pawn = them.attacks[kPawn];
    const V by_minor = by_pawn | them.attacks[kKnight] | them.attacks[kBishop];
    const V by_rook = by_minor | them.attacks[kRook];
    const V pressed = AndNot(us.twice, them.twice);
    const V pawns = us.pieces[kPawn], minors = us.pieces[kKnight] | us.pieces[kBishop];
    // A pawn that a pawn guards has little to fear from pieces.
    const V secure = us.pieces[kKing] | AndNot(by_pawn, pawns & us.attacks[kPawn]);
    const V attacked = AndNot(secure, us.men & them.all);
    const V by_no_dearer =
        (pawns & by_pawn) | (minors & by_minor) | (us.pieces[kRook] & by_rook) | us.pieces[kQueen];
    const V tradable = AndNot(pressed & by_no_dearer, us.all);  // Rather than lost outright.
    Store(upright(attacked & (Not(us.all) | pressed | by_no_dearer)), d, targets_.data());

    V gain = Zero(d);
    for (V left = attacked; !all_empty(left);) {
      const V man = pop_each(left);
      V place = if_any(man & us.all, 2) + if_any(man & pressed, 1);
      V victim = if_any(man, kPieceValue[kPawn]), attacker = Set(d, kPieceValue[kQueen]);
      for (const PieceType type : {kKnight, kBishop, kRook, kQueen}) {
        place = place + if_any(man & us.pieces[type], 16 * type);
        victim = victim + if_any(man & us.pieces[type], kPieceValue[type] - kPieceValue[kPawn]);
      }
      const auto note_attacker = [&](V attacks, PieceType type) HWY_ATTR {
        place = place + if_any(man & attacks, 4);
        attacker = IfThenElse((man & attacks) == Zero(d), attacker, Set(d, kPieceValue[type]));
      };
      note_attacker(by_rook, kRook);
      note_attacker(by_minor, kKnight);
      note_attacker(by_pawn, kPawn);
      note(kThreats, place, man);
      gain = larger(gain, excess(victim, IfThenZeroElse((man & tradable) == Zero(d), attacker)));
    }
    Store(gain, d, likely_gain_.data());
  }

  /// Up to 15 men of each type in some lane, 8 passed pawns, 15 threats and three more.
  alignas(64) std::array<Stored, 4 * 15 + 8 + 15 + 3> features_;
  alignas(64) Stored targets_;
  alignas(64) Stored likely_gain_;
  std::size_t count_ = 0;
  Color mover_;
};

}  // namespace banyan::net::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
