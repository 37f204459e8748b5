#include "sightings.hpp"

namespace banyan {

// Flattened, so that a sighting is put together in registers.
[[gnu::flatten]] void Sightings::add(const Game& game, std::array<bool, 2> sides,
                                     std::uint16_t source, bool keeps_nags) {
  const auto put = [&](Sighting seen, const Position& position, Square en_passant) {
    if (keeps_places_) {
      placed_.add({seen, {pack(position), static_cast<std::uint8_t>(en_passant)}});
    } else {
      keyed_.add(seen);
    }
  };
  if (game.moves.empty() && game.start != Position::start()) {
    const BookPosition bare{game.start, game.start_en_passant};
    put({.key = polyglot_key(bare), .source = source}, bare.position, bare.en_passant);
  }
  const std::array<std::uint16_t, 2> ratings = ratings_of(game);
  moves_.for_each(
      game, [&](BookKey key, const Position& before, Square en_passant, const GameMove& move) {
        const Color mover = before.side_to_move();
        if (!sides[mover]) return;
        Sighting seen{key, polyglot_code(move.move), source, 0, GameResult::kUnknown, mover, 0};
        if (move.in_main_line) {
          seen.elo = ratings[mover];
          seen.result = game.result;
        }
        constexpr int kLastMoveNag = 6;
        if (keeps_nags && move.nags[0] <= kLastMoveNag) seen.nag = move.nags[0];
        put(seen, before, en_passant);
      });
}

}  // namespace banyan
