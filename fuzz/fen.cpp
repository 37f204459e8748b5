#include "banyan/book/polyglot_key.hpp"
#include "banyan/chess/movegen.hpp"
#include "target.hpp"

// A position that is accepted can be written, read back and played from.
void fuzz(const std::string& input) {
  using namespace banyan;
  const BookPosition place = BookPosition::parse(input);
  require(BookPosition::parse(place.fen()) == place);
  for (const Move move : legal_moves(place.position)) {
    const Position next = place.position.after(move);
    require(polyglot_board_key(next) == polyglot_board_key_after(place.position,
                                                                 polyglot_board_key(place.position),
                                                                 move, next));
  }
}
