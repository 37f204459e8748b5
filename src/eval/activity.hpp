#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>

#include "banyan/chess/attacks.hpp"
#include "banyan/chess/position.hpp"
#include "eval/placement.hpp"

namespace banyan::net {

// Where each group of inputs starts, among those of one side.
inline constexpr int kMobility = 0;
inline constexpr int kThreats = kMobility + 4 * 16 * 3 * 2;
inline constexpr int kPassers = kThreats + 5 * 4 * 2 * 2;
inline constexpr int kChecks = kPassers + 6 * 8 * 3;
inline constexpr int kShelter = kChecks + 16 * 3;
inline constexpr int kStructure = kShelter + 5 * 4;
inline constexpr int kSideFeatures = kStructure + 4 * 3 * 4;
inline constexpr int kActivityFeatures = 2 * kSideFeatures;

/// Roughly what carrying out each kind of threat wins; negative if it loses.
inline constexpr auto kThreatGain = [] {
  constexpr std::array kAttackers{kQueen, kRook, kKnight, kPawn};
  std::array<std::int16_t, kPassers - kThreats> gains{};
  for (std::size_t threat = 0; threat < gains.size(); ++threat) {
    const int victim = kPieceValue[threat / 16];
    const int trade = victim - kPieceValue[kAttackers[threat / 4 % 4]];
    const bool defended = (threat & 2) != 0, outnumbered = (threat & 1) != 0;
    gains[threat] = !defended ? victim : !outnumbered ? trade : trade >= 0 ? victim : 0;
  }
  return gains;
}();

/// What a small network cannot learn from placement alone: mobility, threats, king safety and
/// pawn structure. These inputs are found afresh for each position.
class Activity {
 public:
  /// Calls `note(int)` for each input that is on.
  Activity(const Position& position, auto& note) {
    const Color mover = position.side_to_move();
    Side us{position, mover, 0};
    Side them{position, ~mover, kSideFeatures};

    add_mobility(position, us, them, note);
    add_mobility(position, them, us, note);
    add_king(position, us, them, note);
    add_king(position, them, us, note);
    add_pawns(position, us, them, note);
    add_pawns(position, them, us, note);
    add_threats(position, us, them, note, [](Square, int) {});
    add_threats(position, them, us, note, [&](Square square, int gain) {
      targets_ |= Bitboard{gain >= 0} << square;
      likely_gain_ = std::max(likely_gain_, gain);
    });
  }

  /// Enemy men that the side to move might take without loss.
  [[nodiscard]] Bitboard targets() const { return targets_; }

  /// The most that one such capture seems to win, going by attacks and defences alone.
  [[nodiscard]] int likely_gain() const { return likely_gain_; }

 private:
  static constexpr Bitboard beside(Bitboard set) { return toward_file_a(set) | toward_file_h(set); }
  /// The set and all squares on lower ranks of its files.
  static constexpr Bitboard fill_down(Bitboard set) {
    set |= set >> 8;
    set |= set >> 16;
    return set | set >> 32;
  }
  static int count(Bitboard set, int most) { return std::min(std::popcount(set), most); }

  /// One player's men, and the squares that they attack.
  struct Side {
    Side(const Position& position, Color player, int first)
        : color{player},
          first_feature{first},
          king{position.king(player)},
          men{position.pieces(player)},
          pawns{position.pieces(player, kPawn)},
          pawn_files{(fill_down(pawns) & 0xff) * file_bits(kFileA)} {
      const Bitboard ahead = std::rotl(pawns, pawn_step(color));
      add_attacks(kPawn, toward_file_a(ahead));
      add_attacks(kPawn, toward_file_h(ahead));
      add_attacks(kKing, king_attacks(king));
    }
    void add_attacks(PieceType type, Bitboard squares) {
      attacks[type] |= squares;
      twice |= all & squares;
      all |= squares;
    }
    /// With this player's first rank at the bottom.
    [[nodiscard]] Bitboard upright(Bitboard set) const {
      return color == kWhite ? set : __builtin_bswap64(set);
    }

    Color color;
    int first_feature;
    Square king;
    Bitboard men, pawns, pawn_files;
    std::array<Bitboard, 6> attacks{};
    Bitboard all = 0, twice = 0;
  };

  /// For each piece: its safe moves, its attacks beside the enemy king, and one fact about its
  /// square: an outpost, a good bishop, an open file, or a queen that a pawn attacks.
  static void add_mobility(const Position& position, Side& us, const Side& them, auto& note) {
    const Bitboard occupied = position.occupied();
    const Bitboard safe = ~(us.men | them.attacks[kPawn]);
    const auto add = [&](PieceType type, Bitboard marked, auto attacks_from) {
      for (const Square square : Squares{position.pieces(us.color, type)}) {
        const Bitboard attacks = attacks_from(square);
        us.add_attacks(type, attacks);
        const int moves = std::popcount(attacks & safe) >> int{type == kQueen};
        const int near_king = count(attacks & them.attacks[kKing], 2);
        note(us.first_feature + kMobility + (((type - kKnight) * 16 + moves) * 3 + near_king) * 2 +
             contains(marked, square));
      }
    };
    const Bitboard outposts = ~us.upright(beside(fill_down(us.upright(them.pawns) >> 8)));
    const bool dark_pawns = 2 * std::popcount(us.pawns & kDarkSquares) > std::popcount(us.pawns);
    add(kKnight, outposts, [&](Square from) { return knight_attacks(from); });
    add(kBishop, dark_pawns ? ~kDarkSquares : kDarkSquares,
        [&](Square from) { return bishop_attacks(from, occupied); });
    add(kRook, ~us.pawn_files, [&](Square from) { return rook_attacks(from, occupied); });
    add(kQueen, them.attacks[kPawn], [&](Square from) { return queen_attacks(from, occupied); });
  }

  /// The safe checks that our king may face, its flights, and the weak squares beside it.
  static void add_king(const Position& position, const Side& us, const Side& them, auto& note) {
    const Bitboard weak = them.all & ~us.twice & (~us.all | us.attacks[kKing]);
    const Bitboard safe = ~them.men & (~us.all | (weak & them.twice));
    const Bitboard diagonal = bishop_attacks(us.king, position.occupied()) & safe;
    const Bitboard straight = rook_attacks(us.king, position.occupied()) & safe;
    const int checks = int{(knight_attacks(us.king) & safe & them.attacks[kKnight]) != 0} +
                       2 * int{(diagonal & them.attacks[kBishop]) != 0} +
                       4 * int{(straight & them.attacks[kRook]) != 0} +
                       8 * int{((diagonal | straight) & them.attacks[kQueen]) != 0};
    const Bitboard ring = us.attacks[kKing];
    const Bitboard open_files =
        (ring | square_bit(us.king)) & rank_bits(rank_of(us.king)) & ~us.pawn_files;
    note(us.first_feature + kChecks + checks * 3 + count(ring & ~us.men & ~them.all, 2));
    note(us.first_feature + kShelter + count(ring & weak, 4) * 4 + count(open_files, 3));
  }

  /// Weak pawns, and for each passed pawn its rank, the enemy king's distance and what stops it.
  static void add_pawns(const Position& position, const Side& us, const Side& them, auto& note) {
    const Bitboard ours = us.upright(us.pawns);
    const Bitboard behind_ours = fill_down(ours >> 8);
    note(us.first_feature + kStructure +
         (count(us.pawns & ~beside(us.pawn_files), 3) * 3 + count(ours & behind_ours, 2)) * 4 +
         count(us.pawns & (us.attacks[kPawn] | beside(us.pawns)), 7) / 2);

    const Bitboard barred = fill_down(us.upright(them.pawns) >> 8);
    const Bitboard blocked = us.upright(position.occupied()) >> 8;
    const Bitboard guarded = us.upright(them.all & ~us.all) >> 8;
    const int king = them.king ^ (us.color == kWhite ? 0 : 56);
    for (const Square square : Squares{ours & ~(barred | beside(barred) | behind_ours)}) {
      const int distance = std::max(7 - rank_of(king), std::abs(file_of(king) - file_of(square)));
      note(us.first_feature + kPassers + ((rank_of(square) - 1) * 8 + distance) * 3 +
           contains(blocked, square) + contains(blocked | guarded, square));
    }
  }

  /// For each of our men under attack: its cheapest attacker, and who has more on the square.
  static void add_threats(const Position& position, const Side& us, const Side& them, auto& note,
                          auto on_threat) {
    const Bitboard by_pawn = them.attacks[kPawn];
    const Bitboard by_minor = by_pawn | them.attacks[kKnight] | them.attacks[kBishop];
    const Bitboard by_rook = by_minor | them.attacks[kRook];
    const Bitboard pressed = them.twice & ~us.twice;
    // A pawn that a pawn guards has little to fear from pieces.
    const Bitboard secure = position.pieces(kKing) | (us.pawns & us.attacks[kPawn] & ~by_pawn);
    for (const Square square : Squares{us.men & them.all & ~secure}) {
      const int attacker =
          contains(by_pawn, square) + contains(by_minor, square) + contains(by_rook, square);
      const int threat = (position.type_at(square) * 4 + attacker) * 4 +
                         2 * contains(us.all, square) + contains(pressed, square);
      note(us.first_feature + kThreats + threat);
      on_threat(square, kThreatGain[threat]);
    }
  }

  Bitboard targets_ = 0;
  int likely_gain_ = 0;
};

}  // namespace banyan::net
