#include "eval/engine_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "banyan/base/error.hpp"
#include "banyan/chess/fen.hpp"
#include "banyan/chess/movegen.hpp"
#include "banyan/chess/notation.hpp"
#include "banyan/eval/uci_info.hpp"
#include "banyan/tree/score.hpp"

namespace banyan {
namespace {

Move legal_move_named(const Position& position, std::string_view text, bool chess960) {
  if (const MoveMatch match = match_move(position, text, chess960)) return match.move;
  throw Error{Fault::kMachine, fmt::format("gave the illegal move '{}'", printable(text))};
}

/// Keeps the last iteration whose lines all came, for different moves and without bounds.
class Iterations {
 public:
  explicit Iterations(int count) : by_rank_(count) {}

  void hear(const UciInfo& info, int depth, Move move) {
    // Some engines number a lone line 0.
    const int rank = std::max(info.rank, 1);
    if (rank > std::ssize(by_rank_)) return;
    by_rank_[rank - 1] = {{move, *info.centipawns}, depth, !info.is_bound};
    ends_whole_ = is_whole();
    if (!ends_whole_) return;
    whole_ = {.depth = depth};
    for (const Heard& heard : by_rank_) whole_.lines.push_back(heard.line);
  }

  void name_best(Move move) {
    if (!whole_.lines.empty() && whole_.lines[0].move == Move{}) whole_.lines[0].move = move;
  }

  [[nodiscard]] const EngineLines& last_whole() const { return whole_; }
  [[nodiscard]] bool ends_whole() const { return ends_whole_; }

 private:
  struct Heard {
    EngineLines::Line line;
    int depth;
    bool is_exact;
  };

  [[nodiscard]] bool is_whole() const {
    const auto fits = [&](const Heard& heard) {
      return heard.is_exact && heard.depth == by_rank_.back().depth;
    };
    const auto is_lone = [&](const Heard& heard) {
      return std::ranges::count(by_rank_, heard.line.move,
                                [](const Heard& other) { return other.line.move; }) == 1;
    };
    return std::ranges::all_of(by_rank_, fits) && std::ranges::all_of(by_rank_, is_lone);
  }

  std::vector<Heard> by_rank_;
  EngineLines whole_;
  bool ends_whole_ = false;
};

/// Engines rightly end a search early when it can change nothing.
bool needs_no_depth(const Position& position, const EngineLines& found) {
  return std::abs(found.lines.front().centipawns) == kMaxEstimate ||
         legal_moves(position).size() == 1;
}

}  // namespace

EngineLines search_lines(UciEngine& engine, const Position& position, bool chess960, int count,
                         SearchLimit limit, Seconds patience) {
  Iterations iterations{count};
  bool may_overrun = limit.kind == SearchLimit::kNodes;
  std::optional<int> depth;  // The last that was named, perhaps on a line of its own.
  const auto hear = [&](std::string_view line) {
    const auto info = parse_info(line);
    if (!info) return;
    if (info->depth) depth = info->depth;
    // Some engines ignore a node limit.
    if (may_overrun && info->nodes > 2 * limit.amount + 10'000) {
      engine.send("stop");
      may_overrun = false;
    }
    if (!info->centipawns) return;
    if (!info->first_move.empty()) {
      iterations.hear(*info, depth.value_or(0),
                      legal_move_named(position, info->first_move, chess960));
    } else if (count == 1) {  // A lone score needs no line: it is the best move's.
      iterations.hear(*info, depth.value_or(0), Move{});
    }
  };
  engine.try_option({"MultiPV", std::to_string(count)});
  const std::string best =
      engine.go("fen " + to_fen(position, chess960), limit.words(), patience, hear);
  iterations.name_best(legal_move_named(position, best, chess960));

  // Nodes and time run out in mid-iteration, perhaps in the first. A depth must be finished.
  if (limit.kind != SearchLimit::kDepth) {
    if (!iterations.last_whole().lines.empty()) return iterations.last_whole();
    return search_lines(engine, position, chess960, count, {SearchLimit::kDepth, 1}, patience);
  }
  if (!iterations.ends_whole()) {
    throw Error{Fault::kMachine,
                fmt::format("did not give {} at {}: it left out moves, or gave only bounds",
                            count == 1 ? "an exact score" : fmt::format("{} exact scores", count),
                            limit.words())};
  }
  const EngineLines& found = iterations.last_whole();
  if (depth && std::cmp_less(found.depth, limit.amount) && !needs_no_depth(position, found)) {
    throw Error{Fault::kMachine,
                fmt::format("stopped at depth {} of {}", found.depth, limit.amount)};
  }
  return found;
}

}  // namespace banyan
