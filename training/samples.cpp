#include "samples.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <string>

#include "banyan/base/error.hpp"
#include "banyan/chess/fen.hpp"
#include "banyan/chess/movegen.hpp"

namespace banyan::training {
namespace {

/// From `score move`, where castling is written as king takes rook.
Label parse_label(std::string_view field, const MoveList& moves) {
  Label label{};
  const char* begin = field.data();
  const char* end = begin + field.size();
  const char* uci = std::from_chars(begin, end, label.centipawns).ptr + 1;
  if (end - uci < 4) throw bad_input("a label lacks its move");
  const int from = uci[0] - 'a' + 8 * (uci[1] - '1');
  const int to = uci[2] - 'a' + 8 * (uci[3] - '1');
  const auto* found = std::ranges::find_if(moves, [&](Move move) {
    return move.to() == to && move.from() == from &&
           (!move.is_promotion() || (end - uci > 4 && "pnbrq"[move.promotion()] == uci[4]));
  });
  if (found == moves.end()) throw bad_input("a labelled move is illegal");
  label.move = *found;
  return label;
}

Sample parse_row(std::string_view row) {
  std::size_t bar = row.find('|');
  if (bar == std::string_view::npos) throw bad_input("the row has no labels");
  const Position position = parse_fen(row.substr(0, bar), true);
  const MoveList moves = legal_moves(position);
  Sample sample{pack(position), {}};
  sample.labels.reserve(moves.size());
  while (bar != std::string_view::npos) {
    row.remove_prefix(bar + 1);
    bar = row.find('|');
    sample.labels.push_back(parse_label(row.substr(0, bar), moves));
  }
  return sample;
}

}  // namespace

void read_shard(const std::filesystem::path& shard, std::vector<Sample>& samples) {
  std::ifstream file{shard};
  if (!file) throw system_error(shard, "open");
  int line = 1;
  try {
    for (std::string row; std::getline(file, row); ++line) samples.push_back(parse_row(row));
  } catch (const Error& error) {
    throw bad_input(error.what(), "Delete the shard, and it will be labelled again.")
        .at(shard.string() + ":" + std::to_string(line));
  }
}

}  // namespace banyan::training
