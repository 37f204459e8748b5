#include <random>

#include "banyan/chess/pgn.hpp"
#include "banyan/eval/final_leaf.hpp"
#include "use/use_fixture.hpp"

namespace banyan::test {
namespace {

struct Setting {
  std::string name;
  std::string root;
  bool chess960 = false;
  bool has_tables = false;
};

/// Random games with variations go into a tree, out in each format, and into a second tree.
class RoundTrip : public UseTest, public testing::WithParamInterface<Setting> {
 protected:
  using Fens = std::set<std::string>;
  using Edges = std::set<std::pair<std::string, std::string>>;

  [[nodiscard]] static std::string fen_of(const Position& position) {
    return to_fen(position, GetParam().chess960);
  }
  [[nodiscard]] static Position played(const std::string& fen, const std::string& move) {
    const Position position = parse_fen(fen, GetParam().chess960);
    return position.after(parse_move(position, move, GetParam().chess960));
  }
  /// The tables hold every ending of up to four men.
  [[nodiscard]] static bool is_final(const Position& position) {
    return final_leaf(position) || (GetParam().has_tables && position.castling_rooks() == 0 &&
                                    std::popcount(position.occupied()) <= 4);
  }

  /// Captures and castling come more often than by chance.
  [[nodiscard]] static Game random_game(std::mt19937& random) {
    Game game;
    game.chess960 = GetParam().chess960;
    game.start = parse_fen(GetParam().root, game.chess960);
    for (int last = kGameStart; game.moves.size() < 24;) {
      if (random() % 10 == 0) last = static_cast<int>(random() % (game.moves.size() + 1)) - 1;
      const Position position = game.position_after(last);
      const MoveList moves = legal_moves(position);
      if (moves.empty()) continue;
      Move move = moves[random() % moves.size()];
      for (const Move other : moves) {
        if ((position.is_capture(other) || other.is_castling()) && random() % 2 == 0) move = other;
      }
      last = game.add(last, move);
    }
    return game;
  }

  /// Imports the file, and returns the positions that are then expanded.
  [[nodiscard]] Fens imported(const std::string& tree, const std::string& file) const {
    Words command{"import", tree, file};
    if (GetParam().chess960) command.emplace_back("--chess960");
    if (GetParam().has_tables) command = command + Words{"--syzygy", shared_data("syzygy")};
    succeed(command);
    Fens fens;
    for (const Json& row : dump(tree)) fens.insert(row["fen"].get<std::string>());
    return fens;
  }

  [[nodiscard]] Edges edges_of_book(const std::string& book) const {
    Edges edges;
    for (const auto& [fen, row] : by_fen({"book", "dump", book})) {
      for (const Json& move : row["moves"]) {
        edges.emplace(fen_of(parse_fen(fen, GetParam().chess960)),
                      fen_of(played(fen, move["san"])));
      }
    }
    return edges;
  }
};

TEST_P(RoundTrip, KeepsEveryLineAndAddsOnlyTheBestMoves) {
  if (GetParam().has_tables) {
    SKIP_WITHOUT(shared_data("syzygy"));
  }
  std::mt19937 random{2024};
  std::string games;
  Fens on_lines;
  std::size_t decided = 0, castlings = 0;
  for (int i = 0; i < 8; ++i) {
    const Game game = random_game(random);
    games += to_pgn(game);
    on_lines.insert(fen_of(game.start));
    for (const GameMove& move : game.moves) {
      if (!is_final(move.after)) on_lines.insert(fen_of(move.after));
      decided += is_final(game.position_after(move.parent)) ? 1 : 0;
      castlings += move.move.is_castling() ? 1 : 0;
    }
  }
  EXPECT_TRUE(decided > 0 || !GetParam().has_tables);
  EXPECT_TRUE(castlings > 0 || !GetParam().chess960);
  here.write("games.pgn", games);
  ASSERT_EQ(imported("tree", "games.pgn"), on_lines);
  EXPECT_EQ(json(banyan({"book", "audit", "games.pgn", "tree"}))["uncovered_moves"], 0);

  Edges wanted;
  Fens with_best = on_lines;
  for (const Json& row : dump("tree")) {
    for (const auto& [move, score] : row["moves"].items()) {
      const Position after = played(row["fen"], move);
      if (score != row["score"] && !on_lines.contains(fen_of(after))) continue;
      wanted.emplace(row["fen"], fen_of(after));
      if (!is_final(after)) with_best.insert(fen_of(after));
    }
  }
  Words files{"out.h5", "out.pgn", "out.txt"};
  if (GetParam().name == "standard") files.emplace_back("out.bin");  // Walked from the start.
  for (const std::string& file : files) {
    succeed({"export", "tree", file});
    succeed({"book", "make", file + ".h5", file, "--variations"});
    EXPECT_EQ(edges_of_book(file + ".h5"), wanted) << file;
    EXPECT_EQ(imported(file + ".tree", file), with_best) << file;
  }

  succeed({"export", "tree", "once.pgn", "--follow", "games.pgn"});
  succeed({"export", "tree", "twice.pgn", "--follow", "once.pgn"});
  EXPECT_THAT(read_file(here / "once.pgn"), HasSubstr("Better"));
  EXPECT_EQ(read_file(here / "twice.pgn"), read_file(here / "once.pgn"));
  // With nothing left to refute, every mark, comment and variation of the first run goes.
  succeed({"export", "tree", "mild.pgn", "--follow", "games.pgn", "--margin", "40000"});
  succeed({"export", "tree", "undone.pgn", "--follow", "once.pgn", "--margin", "40000"});
  EXPECT_EQ(read_file(here / "undone.pgn"), read_file(here / "mild.pgn"));
}

INSTANTIATE_TEST_SUITE_P(
    Seeded, RoundTrip,
    testing::Values(Setting{"standard", fen_after("")},
                    Setting{"chess960", "1r3krq/pp1p1ppp/8/8/8/8/PPP1P1PP/1R3KRQ w GBgb -", true},
                    Setting{"tables", "r3k3/8/8/8/1p6/8/P7/R3K3 w q -", false, true}),
    [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace banyan::test
