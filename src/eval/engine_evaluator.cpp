#include <fmt/format.h>

#include <algorithm>

#include "banyan/base/error.hpp"
#include "banyan/chess/fen.hpp"
#include "banyan/eval/final_leaf.hpp"
#include "banyan/eval/make_evaluator.hpp"
#include "eval/engine_lines.hpp"
#include "eval/near_best.hpp"

namespace banyan {
namespace {

constexpr int kAttempts = 3;

/// For the moves that are not near the best.
SearchLimit rough_limit(std::uint64_t full_depth) {
  return {SearchLimit::kDepth, std::clamp<std::uint64_t>(full_depth / 2, 1, 12)};
}

class EngineEvaluator final : public Evaluator {
 public:
  EngineEvaluator(const Scoring& scoring, bool chess960, const Patience& patience)
      : scoring_{scoring},
        chess960_{chess960},
        abandon_{patience.abandon},
        start_patience_{patience.engine_timeout.value_or(Seconds{20})},
        patience_{patience.engine_timeout.value_or(default_patience())} {
    try {
      start();
    } catch (const Error& error) {
      if (error.fault() != Fault::kMachine) throw;
      throw Error{Fault::kMachine, fmt::format("{}: {}", label(), error.what()),
                  "Check that it is a UCI engine and runs on this machine. If it is slow to start, "
                  "raise --engine-timeout."};
    }
    scoring_.name = engine_->name();
  }

  [[nodiscard]] std::string name() const override { return scoring_.name; }

  void score_moves(const Position& position, const MoveList& moves,
                   std::span<Leaf> leaves) override {
    for (int attempt = 1;; ++attempt) {
      try {
        if (!engine_) restart();
        score_once(position, moves, leaves);
        return;
      } catch (const Error& error) {
        engine_.reset();
        if (attempt < kAttempts) continue;
        throw Error{Fault::kMachine,
                    fmt::format("{}: failed {} times on {}; the last time it {}", label(),
                                kAttempts, to_fen(position, chess960_), error.what()),
                    "Try the engine on that position by hand, or raise --engine-timeout if it only "
                    "needs longer. Running the command again goes on from here."};
      }
    }
  }

 private:
  [[nodiscard]] std::string label() const { return fmt::format("engine '{}'", scoring_.command); }

  [[nodiscard]] Seconds default_patience() const {
    const Seconds typical{scoring_.typical_seconds()};
    if (scoring_.limit.kind == SearchLimit::kMilliseconds) return typical + Seconds{10};
    return std::clamp(100 * typical, Seconds{10}, Seconds{6 * 3600});
  }

  void start() {
    engine_.emplace(scoring_.command, start_patience_, abandon_);
    const char* hash = scoring_.typical_seconds() < 1 ? "16" : "64";
    for (const EngineOption& option :
         std::initializer_list<EngineOption>{{"Threads", "1"},
                                             {"Hash", hash},
                                             {"OwnBook", "false"},
                                             {"Ponder", "false"},
                                             {"Contempt", "0"},
                                             {"ContemptDrawPenalty", "0"},
                                             {"ContemptComplexity", "0"},
                                             {"UCI_AnalyseMode", "true"}}) {
      engine_->try_option(option);
    }
    if (chess960_ && !engine_->try_option({"UCI_Chess960", "true"})) {
      throw bad_input(label() + ": does not play Chess960", "Use one that offers UCI_Chess960.");
    }
    try {
      for (const EngineOption& option : scoring_.options) engine_->set_option(option);
    } catch (const Error& error) {
      throw error.at(label());
    }
    engine_->new_game(3 * start_patience_);  // Networks and tables are loaded now.
  }

  void restart() {
    start();
    if (engine_->name() == scoring_.name) return;
    throw Error{Fault::kMachine, fmt::format("came back as '{}'", engine_->name())};
  }

  void score_once(const Position& position, const MoveList& moves, std::span<Leaf> leaves) {
    for (std::size_t i = 0; i < moves.size(); ++i) {
      leaves[i] = final_leaf(position.after(moves[i])).value_or(Leaf::estimate(0));
    }
    if (std::ranges::none_of(leaves, &Leaf::is_open)) return;
    engine_->new_game(patience_);  // No score may depend on what this engine searched before.
    // The two ways give different scores, so a narrow MultiPV is not used even where it would do.
    constexpr int kWide = 64;
    if (engine_->most_lines() >= std::max(static_cast<int>(moves.size()), kWide)) {
      score_together(position, moves, leaves);
    } else {
      score_one_by_one(position, moves, leaves);
    }
  }

  void score_together(const Position& position, const MoveList& moves, std::span<Leaf> leaves) {
    const auto store = [&](const EngineLines& found, int ceiling) {
      for (const auto& [move, centipawns] : found.lines) {
        Leaf& leaf = leaves[std::ranges::find(moves, move) - moves.begin()];
        if (leaf.is_open()) leaf = Leaf::estimate(-std::min(centipawns, ceiling));
      }
    };
    const std::size_t count = std::min<std::size_t>(scoring_.full_moves, moves.size());
    const EngineLines best = search(position, count, scoring_.limit);
    if (count < moves.size()) {
      // The full search has shown that no other move is better than the last of its lines.
      const int last = std::ranges::min(best.lines, {}, &EngineLines::Line::centipawns).centipawns;
      store(search(position, moves.size(), rough_limit(best.depth)), last == 1 ? -1 : last - 1);
    }
    store(best, kMaxEstimate);
  }

  void score_one_by_one(const Position& position, const MoveList& moves, std::span<Leaf> leaves) {
    const auto search_move = [&](std::size_t move, SearchLimit limit) {
      return Leaf::estimate(search(position.after(moves[move]), 1, limit).lines[0].centipawns);
    };
    // The move itself is one ply of a depth; nodes and time are shared among the moves.
    const std::size_t count = std::min<std::size_t>(scoring_.full_moves, moves.size());
    const auto [kind, amount] = scoring_.limit;
    const bool by_depth = kind == SearchLimit::kDepth;
    const SearchLimit full{kind,
                           std::max<std::uint64_t>(1, by_depth ? amount - 1 : amount / count)};
    const SearchLimit rough = rough_limit(by_depth ? full.amount : 4);
    const bool is_one_pass = count == moves.size() || (by_depth && rough.amount == full.amount);
    for (std::size_t move = 0; move < moves.size(); ++move) {
      if (leaves[move].is_open()) leaves[move] = search_move(move, is_one_pass ? full : rough);
    }
    if (is_one_pass) return;
    deepen_near_best(leaves, count, [&](std::size_t move) { return search_move(move, full); });
  }

  EngineLines search(const Position& position, std::size_t count, SearchLimit limit) {
    return search_lines(*engine_, position, chess960_, static_cast<int>(count), limit, patience_);
  }

  Scoring scoring_;
  bool chess960_;
  std::stop_token abandon_;
  Seconds start_patience_;
  Seconds patience_;
  std::optional<UciEngine> engine_;
};

}  // namespace

std::unique_ptr<Evaluator> make_engine_evaluator(const Scoring& scoring, bool chess960,
                                                 const Patience& patience) {
  return std::make_unique<EngineEvaluator>(scoring, chess960, patience);
}

}  // namespace banyan
