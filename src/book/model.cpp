#include "banyan/book/model.hpp"

#include <algorithm>
#include <cmath>

#include "banyan/chess/epd.hpp"
#include "banyan/chess/fen.hpp"
#include "banyan/chess/game.hpp"
#include "banyan/chess/legality.hpp"

namespace banyan {

BookPosition::BookPosition(const Position& reached, Square passed)
    : position{reached}, en_passant{reached.en_passant()} {
  const Color us = position.side_to_move();
  if (en_passant == kNoSquare && passed < kNoSquare &&
      follows_double_push(position.board(), passed) &&
      (pawn_attacks(~us, passed) & position.pieces(us, kPawn)) != 0) {
    en_passant = passed;
  }
}

BookPosition BookPosition::parse(std::string_view written) {
  return BookPosition{parse_position(written, true), written_en_passant(written)};
}

BookPosition BookPosition::after(Move move) const {
  const Position next = position.after(move);
  return BookPosition{next, book_en_passant(next, move)};
}

std::string BookPosition::fen() const {
  std::string text = to_fen(position, has_chess960_castling(position));
  if (en_passant != position.en_passant())
    text.replace(text.rfind('-'), 1, square_name(en_passant));
  return text;
}

void MoveFacts::merge(const MoveFacts& other, Color mover) {
  const auto worth = [mover](const MoveFacts& facts) {
    return facts.weight.value_or(2 * facts.wins(mover) + facts.draws + facts.unfinished);
  };
  if (weight || other.weight) weight = worth(*this) + worth(other);
  white_wins += other.white_wins;
  draws += other.draws;
  black_wins += other.black_wins;
  unfinished += other.unfinished;
  rated += other.rated;
  elo_sum += other.elo_sum;
  played += other.played;
  half_points += other.half_points;
  polyglot_learn = std::max(polyglot_learn, other.polyglot_learn);
  score = std::max(score, other.score);
  max_elo = std::max(max_elo, other.max_elo);
  nag = std::max(nag, other.nag);
  marks |= other.marks;
  counts_position |= other.counts_position;
}

std::uint64_t weight_of(const MoveFacts& facts, Color mover, bool has_results,
                        Weighting weighting) {
  if ((facts.marks & MoveFacts::kAvoid) != 0) return 0;
  if (weighting == Weighting::kUniform) return facts.weight == 0U ? 0 : 1;
  if (facts.weight) return *facts.weight;
  if (facts.is_mistake() && (facts.finished() == 0 || facts.counts_position)) return 0;

  std::uint64_t earned = std::max<std::uint64_t>(facts.games(), 1);
  if (weighting == Weighting::kScore && has_results) {
    const bool only_lost = facts.finished() > 0 && facts.unfinished == 0;
    earned = std::max<std::uint64_t>(2 * facts.wins(mover) + facts.draws, only_lost ? 0 : 1);
  }
  if (facts.played == 0) return earned;
  // Twice the program's own share of the points, as if it had also drawn two games.
  const double success = (facts.half_points + 2.0) / (facts.played + 2.0);
  return static_cast<std::uint64_t>(std::ceil(static_cast<double>(earned) * success));
}

void weigh(BookNode& node, Weighting weighting) {
  const bool has_results = std::ranges::any_of(node.moves, &BookMove::finished);
  for (BookMove& move : node.moves) {
    move.weight = weight_of(move, node.place.position.side_to_move(), has_results, weighting);
  }
  std::ranges::sort(node.moves, std::greater{}, [](const BookMove& move) {
    return std::tuple{*move.weight, move.games(), move.move.bits()};
  });
}

}  // namespace banyan
