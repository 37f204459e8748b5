#include "banyan/cli/book_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "banyan/base/units.hpp"
#include "banyan/chess/notation.hpp"
#include "banyan/cli/output.hpp"

namespace banyan::cli {
namespace {

std::uint64_t average_elo(const BookMove& move) {
  return (move.elo_sum + move.rated / 2) / move.rated;
}

std::string_view nag_suffix(const BookMove& move) {
  constexpr std::array<std::string_view, 7> kSuffixes{"", "!", "?", "!!", "??", "!?", "?!"};
  return move.nag < kSuffixes.size() ? kSuffixes[move.nag] : "";
}

std::string_view recommendation(const BookMove& move) {
  if ((move.marks & MoveFacts::kAvoid) != 0) return "avoid";
  return (move.marks & MoveFacts::kMainMove) != 0 ? "main" : "";
}

std::string percent(std::uint64_t part, std::uint64_t whole) {
  if (whole == 0) return "-";
  return fmt::format("{:.1f}%", 100.0 * static_cast<double>(part) / static_cast<double>(whole));
}

}  // namespace

Option book_argument(Path& target) {
  return {"book",
          "BOOK",
          "A .bin, .ctg or .h5 file",
          [&target](const std::string& text) { target = text; },
          false,
          true};
}

std::string book_moves_json(const BookNode& node) {
  const Position& position = node.place.position;
  std::string json = "[";
  const auto put = [&](std::string_view name, const auto& value) {
    fmt::format_to(std::back_inserter(json), R"(, "{}": {})", name, value);
  };
  for (const BookMove& move : node.moves) {
    json += fmt::format(R"({}{{"uci": "{}", "san": "{}")", json.size() > 1 ? ", " : "",
                        to_uci(move.move, has_chess960_castling(position)),
                        to_san(position, move.move));
    if (move.weight) put("weight", *move.weight);
    if (move.games() > 0 || move.counts_position) {
      put("games", move.games());
      put("white_wins", move.white_wins);
      put("draws", move.draws);
      put("black_wins", move.black_wins);
    }
    if (move.rated > 0) put("average_elo", average_elo(move));
    if (move.max_elo > 0) put("max_elo", move.max_elo);
    if (move.score) put("score", *move.score);
    if (move.played > 0) {
      put("played", move.played);
      put("points", move.half_points / 2.0);
    }
    if (move.polyglot_learn != 0) put("learn", move.polyglot_learn);
    if (move.nag != 0) put("nag", int{move.nag});
    if (move.marks != 0) put("mark", fmt::format("\"{}\"", recommendation(move)));
    json += '}';
  }
  return json + ']';
}

std::string book_node_json(const BookNode& node) {
  return fmt::format("{{\"fen\": \"{}\", \"moves\": {}}}\n", node.place.fen(),
                     book_moves_json(node));
}

std::string book_moves_table(const BookNode& node) {
  std::uint64_t total = 0;
  for (const BookMove& move : node.moves) total += *move.weight;
  std::vector<std::string> rows(node.moves.size() + 1);
  // A column appears if any move has something to put there.
  const auto column = [&](std::string_view title, auto cell_of) {
    std::vector<std::string> cells{std::string{title}};
    for (const BookMove& move : node.moves) cells.emplace_back(cell_of(move));
    if (std::all_of(cells.begin() + 1, cells.end(), [](const auto& cell) { return cell.empty(); }))
      return;
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i] += rows[i].empty() ? fmt::format("  {:<{}}", cells[i], width)
                                 : fmt::format("  {:>{}}", cells[i], width);
    }
  };
  const auto result = [&](std::string_view title, std::uint64_t MoveFacts::* count) {
    column(title, [&](const BookMove& move) {
      return move.finished() > 0 ? percent(move.*count, move.finished()) : "";
    });
  };
  column("move", [&](const BookMove& move) {
    return to_san(node.place.position, move.move).append(nag_suffix(move));
  });
  column("weight", [](const BookMove& move) { return with_commas(*move.weight); });
  column("share", [&](const BookMove& move) { return percent(*move.weight, total); });
  column("games",
         [](const BookMove& move) { return move.games() > 0 ? with_commas(move.games()) : ""; });
  result("1-0", &MoveFacts::white_wins);
  result("draws", &MoveFacts::draws);
  result("0-1", &MoveFacts::black_wins);
  column("Elo", [](const BookMove& move) {
    return move.rated > 0 ? fmt::to_string(average_elo(move)) : "";
  });
  column("highest",
         [](const BookMove& move) { return move.max_elo > 0 ? fmt::to_string(move.max_elo) : ""; });
  column("score",
         [](const BookMove& move) { return move.score ? score_in_words(*move.score) : ""; });
  column("learnt", [](const BookMove& move) {
    return move.played > 0 ? fmt::format("{}/{}", move.half_points / 2.0, move.played) : "";
  });
  column("mark", recommendation);
  return fmt::format("{}\n", fmt::join(rows, "\n"));
}

void tell_notes(const Notes& notes, const Path& file) {
  for (const std::string& note : notes)
    tell((file.empty() ? "" : file.string() + ": ") + note + '\n');
}

}  // namespace banyan::cli
