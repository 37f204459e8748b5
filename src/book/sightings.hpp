#pragma once

#include <algorithm>
#include <vector>

#include "banyan/book/game_filter.hpp"
#include "buckets.hpp"
#include "entry.hpp"

namespace banyan {

/// Lists the moves of games with their keys. A move that recurs in a game is listed once.
class KeyedMoves {
 public:
  /// Calls `visit(key, position before, its en-passant square, move)`, for the main line first.
  /// Nothing after a null move is visited.
  void for_each(const Game& game, auto visit) {
    static const BookKey kStartKey = polyglot_board_key(Position::start());
    steps_.resize(game.moves.size() + 1);
    steps_[0] = {game.start == Position::start() ? kStartKey : polyglot_board_key(game.start),
                 BookPosition{game.start, game.start_en_passant}.en_passant, true};
    seen_.assign(std::bit_ceil(8 * steps_.size()), 0);
    const auto offer = [&](const GameMove& move) {
      const Step& from = steps_[move.parent + 1];
      const BookKey key = from.board_key ^ polyglot_en_passant_key(from.en_passant);
      if (is_new(key + move.move.bits())) {
        visit(key, game.position_after(move.parent), from.en_passant, move);
      }
    };
    for (std::size_t i = 0; i < game.moves.size(); ++i) {
      const GameMove& move = game.moves[i];
      const Step& from = steps_[move.parent + 1];
      steps_[i + 1].is_real = from.is_real && move.move != Move{};
      if (!steps_[i + 1].is_real) continue;
      steps_[i + 1].board_key = polyglot_board_key_after(game.position_after(move.parent),
                                                         from.board_key, move.move, move.after);
      steps_[i + 1].en_passant = book_en_passant(move.after, move.move);
      if (move.in_main_line) offer(move);
    }
    if (std::ssize(game.moves) == game.main_line_plies()) return;
    for (std::size_t i = 0; i < game.moves.size(); ++i) {
      if (steps_[i + 1].is_real && !game.moves[i].in_main_line) offer(game.moves[i]);
    }
  }

 private:
  struct Step {
    BookKey board_key;
    Square en_passant;
    bool is_real;
  };

  bool is_new(std::uint64_t hash) {
    std::size_t slot = hash & (seen_.size() - 1);
    while (seen_[slot] != 0 && seen_[slot] != hash) slot = (slot + 1) & (seen_.size() - 1);
    return std::exchange(seen_[slot], hash) != hash;
  }

  std::vector<Step> steps_;  ///< By the index of the move before, plus one.
  std::vector<std::uint64_t> seen_;
};

/// A move as one game played it.
struct Sighting {
  BookKey key;
  std::uint16_t code, source;
  std::uint16_t elo;
  GameResult result;
  Color mover : 1;
  std::uint8_t nag : 7;
};
static_assert(sizeof(Sighting) == 16, "there is one for each move of each game");

/// With its position, which every format but Polyglot needs.
struct PlacedSighting : Sighting {
  PackedPlace place;
};

/// What one thread has seen in its games.
class Sightings {
 public:
  Sightings(const Path& spill_directory, std::uint64_t memory_bytes, bool keeps_places)
      : keyed_{spill_directory, memory_bytes},
        placed_{spill_directory, memory_bytes},
        keeps_places_{keeps_places} {}
  /// The next pass, over one bucket of `coarse`.
  Sightings(const Sightings& coarse, std::size_t bucket, std::uint64_t memory_bytes)
      : keyed_{coarse.keyed_, bucket, memory_bytes},
        placed_{coarse.placed_, bucket, memory_bytes},
        keeps_places_{coarse.keeps_places_} {}

  void add_all(const Sightings& coarse, std::size_t bucket) {
    keyed_.add_all(coarse.keyed_, bucket);
    placed_.add_all(coarse.placed_, bucket);
  }

  /// The moves of `sides`, which is indexed by Color.
  void add(const Game& game, std::array<bool, 2> sides, std::uint16_t source, bool keeps_nags);

  [[nodiscard]] std::uint64_t size_bound(std::size_t bucket) const {
    return keyed_.size_bound(bucket) + placed_.size_bound(bucket);
  }
  /// Calls `visit(sighting, place)`.
  void for_each(std::size_t bucket, auto visit) const {
    keyed_.for_each(bucket, [&](const Sighting& seen) { visit(seen, PackedPlace{}); });
    placed_.for_each(bucket, [&](const PlacedSighting& seen) { visit(seen, seen.place); });
  }

 private:
  Buckets<Sighting> keyed_;
  Buckets<PlacedSighting> placed_;
  bool keeps_places_;
  KeyedMoves moves_;
};

}  // namespace banyan
