#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "banyan/chess/position.hpp"
#include "banyan/tree/score.hpp"

namespace banyan {

/// A position as books key it. They count an en-passant square whenever a pawn stands beside the
/// one that passed it, even if that pawn may not take. Reach it by `after` to keep that square.
struct BookPosition {
  BookPosition() = default;
  /// `passed` is the square that a pawn is said to have just stepped over.
  explicit BookPosition(const Position& reached, Square passed = kNoSquare);
  /// FEN, EPD or "startpos". Chess960 castling rights are accepted.
  [[nodiscard]] static BookPosition parse(std::string_view written);

  [[nodiscard]] BookPosition after(Move move) const;
  [[nodiscard]] std::string fen() const;
  bool operator==(const BookPosition&) const = default;

  Position position;
  Square en_passant = kNoSquare;
};

/// The en-passant square that books give to `after`, which `move` has reached.
[[nodiscard]] inline Square book_en_passant(const Position& after, Move move) {
  const Color us = after.side_to_move();
  const Square passed = (move.from() + move.to()) / 2;
  const PieceType type = after.type_at(move.to());
  const int change = move.from() ^ move.to();
  const Bitboard neighbours = pawn_attacks(~us, passed) & after.pieces(us, kPawn);
  const bool counts = (type == kPawn) & (change == 16) & (neighbours != 0);
  return counts ? passed : kNoSquare;
}

/// What a book knows of one move. Every field may be absent or zero.
struct MoveFacts {
  /// Bits of `marks`, as in CTG.
  static constexpr std::uint8_t kMainMove = 0x80;  ///< Green.
  static constexpr std::uint8_t kAvoid = 0x40;     ///< Red: never played.

  [[nodiscard]] std::uint64_t finished() const { return white_wins + draws + black_wins; }
  [[nodiscard]] std::uint64_t games() const { return finished() + unfinished; }
  [[nodiscard]] std::uint64_t wins(Color side) const {
    return side == kWhite ? white_wins : black_wins;
  }
  /// Annotated "?" or "??".
  [[nodiscard]] bool is_mistake() const { return nag == 2 || nag == 4; }
  /// Counts and weights add up. The outcome does not depend on the order.
  void merge(const MoveFacts& other, Color mover);
  bool operator==(const MoveFacts&) const = default;

  std::uint64_t white_wins = 0, draws = 0, black_wins = 0;
  std::uint64_t unfinished = 0;          ///< Games without a result, lines and variations.
  std::uint64_t rated = 0, elo_sum = 0;  ///< Of the player who made the move.
  /// Overrides the weight that the games would earn. Only ratios within a position matter.
  std::optional<std::uint64_t> weight;
  std::uint32_t played = 0, half_points = 0;  ///< What `learn` recorded.
  std::uint32_t polyglot_learn = 0;
  std::optional<Score> score;  ///< For the player who makes the move.
  std::uint16_t max_elo = 0;
  std::uint8_t nag = 0;  ///< 1 is "!", 2 "?", 3 "!!", 4 "??", 5 "!?", 6 "?!".
  std::uint8_t marks = 0;
  /// The counts are those of the position reached, by whatever move, as CTG keeps them.
  bool counts_position = false;
};

struct BookMove : MoveFacts {
  BookMove() = default;
  explicit BookMove(Move played_move, const MoveFacts& facts = {})
      : MoveFacts{facts}, move{played_move} {}
  bool operator==(const BookMove&) const = default;

  Move move{};
};

/// A position and its moves. It has none if it came from a list of bare positions.
struct BookNode {
  BookPosition place;
  std::vector<BookMove> moves;
};

enum class Weighting : std::uint8_t {
  kScore,  ///< Two for each of the mover's wins and one for each draw.
  kGames,
  kUniform,
};

/// The weight of a move, stored or else earned. `has_results` says whether any move of its
/// position has a finished game.
[[nodiscard]] std::uint64_t weight_of(const MoveFacts& facts, Color mover, bool has_results,
                                      Weighting weighting = Weighting::kScore);
/// Gives every move a weight, and sorts the heaviest first.
void weigh(BookNode& node, Weighting weighting = Weighting::kScore);

}  // namespace banyan
