#pragma once

#include <set>

#include "banyan/chess/fen.hpp"
#include "banyan/chess/notation.hpp"
#include "support/program.hpp"
#include "support/shared_data.hpp"

namespace banyan::test {

using testing::HasSubstr;
using testing::Not;

inline const std::string kStockfish = "/usr/games/stockfish";
inline const std::string kPgnExtract = "/usr/games/pgn-extract";
/// 3.Qxf7+ gives a queen for a pawn.
inline const std::string kRepertoire =
    "[White \"O'Kelly \\\"Alb\\\"\"]\n\n"
    "1. e4 {my main move} e5 (1... c5 2. Nf3 d6) 2. Qh5 Nc6 3. Qxf7+ (3. Bc4 g6) Kxf7 *\n";

/// The FEN, as `dump` gives it, after a line from the start position.
inline std::string fen_after(const std::string& line) {
  Position position;
  for (const Move move : parse_moves(position, line, false)) position = position.after(move);
  return to_fen(position, false);
}

class UseTest : public ProgramTest {
 protected:
  Json import_lines(const std::string& lines, const Words& more = {}) const {
    here.write("lines.pgn", lines);
    return json(banyan({"import", "tree", "lines.pgn"}) + more);
  }
  void succeed(const Words& arguments) const { std::ignore = output(banyan(arguments)); }
  [[nodiscard]] Outcome feed(const std::string& input, const Words& command) const {
    here.write("input", input);
    return run(in_shell("\"$@\" < input", command));
  }
  [[nodiscard]] std::map<std::string, Json> by_fen(const Words& dump_command) const {
    std::map<std::string, Json> rows;
    std::istringstream lines{output(banyan(dump_command))};
    for (std::string line; std::getline(lines, line);) {
      const Json row = Json::parse(line);
      rows[row["fen"]] = row;
    }
    return rows;
  }
  /// A book's weights after a line, by SAN.
  [[nodiscard]] std::map<std::string, int> weights(const std::string& book,
                                                   const std::string& line) const {
    std::map<std::string, int> found;
    const Json answer = json(banyan({"book", "probe", book, "--moves", line}));
    for (const Json& move : answer["moves"]) found[move["san"]] = move["weight"];
    return found;
  }
  /// The file with its lines joined. If pgn-extract is installed, it must have no complaint.
  [[nodiscard]] std::string checked_pgn(const std::string& file) const {
    if (std::filesystem::exists(kPgnExtract)) {
      EXPECT_EQ(run({kPgnExtract, "-r", "--quiet", "-s", file}).err, "") << file;
    }
    std::string text = read_file(here / file);
    std::ranges::replace(text, '\n', ' ');
    return text;
  }
};

}  // namespace banyan::test
