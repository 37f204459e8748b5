#include "banyan/chess/pgn.hpp"

#include <algorithm>

#include "banyan/chess/movegen.hpp"
#include "target.hpp"

// Every move that is read is legal, and what is written of a game reads back whole.
void fuzz(const std::string& input) {
  using namespace banyan;
  require(last_game_boundary(input) <= input.size());
  const PgnOptions everything{.variations = true, .comments = true};
  PgnReader reader{input, everything};
  for (ReadGame game; reader.next(game);) {
    for (const GameMove& move : game.moves) {
      require(move.move == Move{} ||
              std::ranges::count(legal_moves(game.position_after(move.parent)), move.move) == 1);
    }
    if (game.status != ReadGame::Status::kGood) continue;
    game.tags.clear();
    const std::string written = to_pgn(game);
    ReadGame again;
    require(PgnReader{written, everything}.next(again) && again.moves.size() == game.moves.size());
  }
}
