#include "banyan/cli/output.hpp"

#include <fmt/compile.h>

#include <cmath>
#include <cstdio>
#include <iterator>

#include "banyan/base/units.hpp"
#include "banyan/chess/fen.hpp"
#include "banyan/chess/notation.hpp"

namespace banyan::cli {
namespace {

std::string json_value(const Metric& metric) {
  if (const auto* move = std::get_if<std::string>(&metric.value)) return '"' + *move + '"';
  if (const auto* ratio = std::get_if<double>(&metric.value)) {
    return std::isfinite(*ratio) ? fmt::to_string(*ratio) : "null";
  }
  const auto number = std::get<std::int64_t>(metric.value);
  return metric.name == "date" ? '"' + format_date(number) + '"' : fmt::to_string(number);
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    throw system_error("standard output", "write");
  }
}

void finish_output() {
  if (std::fflush(stdout) != 0) throw system_error("standard output", "write");
}

void tell(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void tell_line(const std::string& line) { tell(line + '\n'); }

int complain(const Error& error) {
  tell(fmt::format("banyan: {}\n", error.what()));
  return static_cast<int>(error.fault());
}

std::string score_in_words(Score score) {
  if (!is_proven(score)) return score == 0 ? "draw" : fmt::format("{:+.2f}", score / 100.0);
  if (std::abs(score) <= kTablebaseScore) return score > 0 ? "tablebase win" : "tablebase loss";
  return fmt::format("{} in {}", score > 0 ? "mate" : "mated", (kMate - std::abs(score) + 1) / 2);
}

std::string_view side_name(Color side) { return side == kWhite ? "White" : "Black"; }

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    const bool is_plain = letter >= ' ' && letter != '"' && letter != '\\';
    quoted += is_plain ? std::string(1, letter) : fmt::format("\\u{:04x}", int{letter});
  }
  return quoted + '"';
}

std::string moves_json(std::span<const Move> moves, bool chess960) {
  std::string json = "[";
  for (const Move move : moves) {
    json.append(json.size() > 1 ? ", \"" : "\"").append(to_uci(move, chess960)) += '"';
  }
  return json + ']';
}

// FEN and UCI hold nothing that JSON escapes, and a dump is too large to build objects for.
void append_json(std::string& out, const TreeView& tree, const Analysis& analysis) {
  const bool chess960 = tree.manifest().settings.chess960;
  fmt::format_to(std::back_inserter(out),
                 R"({{"fen": "{}", {}"score": {}, "best": "{}", "moves": {{)",
                 to_fen(analysis.position, chess960),
                 tree.is_root(analysis.position) ? R"("root": true, )" : "", analysis.best().score,
                 to_uci(analysis.best().move, chess960));
  for (const ScoredMove& move : analysis.moves) {
    fmt::format_to(std::back_inserter(out), FMT_COMPILE(R"("{}": {}, )"),
                   to_uci(move.move, chess960), move.score);
  }
  out.replace(out.size() - 2, 2, "}");
  out += "}\n";
}

std::string metrics_json(std::string_view members, std::span<const Snapshot> rows) {
  std::string json = fmt::format("{{{}", members);
  for (const Metric& metric : metrics_of_last(rows)) {
    json += fmt::format(R"(, "{}": {})", metric.name, json_value(metric));
  }
  return json + "}\n";
}

}  // namespace banyan::cli
