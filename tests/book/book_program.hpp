#pragma once

#include <fmt/format.h>

#include <random>

#include "banyan/book/polyglot_key.hpp"
#include "banyan/chess/movegen.hpp"
#include "banyan/chess/pgn.hpp"
#include "support/program.hpp"

namespace banyan::test {

using testing::HasSubstr;
using Weights = std::map<std::string, int>;

class BookTest : public ProgramTest {
 protected:
  [[nodiscard]] Outcome try_make(const Words& arguments) const {
    return run(banyan(Words{"book", "make"} + arguments));
  }
  /// Returns the report.
  Json make(const Words& arguments) const {
    return json(banyan(Words{"book", "make"} + arguments));
  }
  Json make_of(const std::string& pgn, const std::string& book, const Words& options = {}) const {
    here.write("games.pgn", pgn);
    return make(Words{book, "games.pgn"} + options);
  }

  /// By SAN.
  [[nodiscard]] std::map<std::string, Json> probe(const std::string& book,
                                                  const std::string& moves = "",
                                                  const Words& more = {}) const {
    const Json answer = Json::parse(
        run(banyan(Words{"book", "probe", book, "--moves", moves, "--json"} + more)).out);
    std::map<std::string, Json> found;
    for (const Json& move : answer["moves"]) found[move["san"]] = move;
    return found;
  }
  [[nodiscard]] Weights weights(const std::string& book, const std::string& moves = "",
                                const Words& more = {}) const {
    Weights found;
    for (const auto& [san, move] : probe(book, moves, more)) found[san] = move["weight"];
    return found;
  }
  [[nodiscard]] std::string bytes(const std::string& file) const { return read_file(here / file); }
};

inline std::string polyglot_row(BookKey key, int move, int weight, std::uint32_t learn = 0) {
  std::string row;
  for (const std::uint64_t word : {key, (std::uint64_t(move) << 16 | weight) << 32 | learn}) {
    for (int shift = 56; shift >= 0; shift -= 8) row += static_cast<char>(word >> shift);
  }
  return row;
}

inline std::string repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

/// Rated and finished games that share their openings, each as PGN.
inline std::vector<std::string> random_games(int count, int plies) {
  std::mt19937 random{1};
  std::vector<std::string> games;
  while (count-- > 0) {
    Game game{.result = static_cast<GameResult>(1 + random() % 3)};
    for (const char* tag : {"WhiteElo", "BlackElo"})
      game.tags.add(tag, std::to_string(2000 + random() % 800));
    for (int ply = 0; ply < plies; ++ply) {
      const MoveList moves = legal_moves(game.position_after(ply - 1));
      if (moves.empty()) break;
      const Move move = moves[random() % std::min<std::size_t>(moves.size(), 2 + ply)];
      if (move.is_promotion()) break;
      game.add(ply - 1, move);
    }
    games.push_back(to_pgn(game));
  }
  return games;
}

}  // namespace banyan::test
