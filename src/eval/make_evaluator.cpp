#include "banyan/eval/make_evaluator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "banyan/base/error.hpp"
#include "banyan/eval/builtin.hpp"
#include "banyan/eval/final_leaf.hpp"
#include "banyan/eval/search.hpp"
#include "banyan/eval/tablebases.hpp"

namespace banyan {
namespace {

/// Makes final leaves of the positions that the tables hold, and asks another about the rest.
class WithTables final : public Evaluator {
 public:
  WithTables(std::unique_ptr<Evaluator> other, const TableSet& set)
      : other_{std::move(other)},
        tables_{Tablebases::open(set.directories)},
        cursed_wins_{set.cursed_wins} {}

  [[nodiscard]] std::string name() const override { return other_->name(); }

  void score_moves(const Position& position, const MoveList& moves,
                   std::span<Leaf> leaves) override {
    if (std::popcount(position.occupied()) > tables_.most_men() + 1) {
      other_->score_moves(position, moves, leaves);
      return;
    }
    std::array<std::optional<Leaf>, MoveList::kCapacity> known;
    const auto end = std::ranges::transform(moves, known.begin(), [&](Move move) {
                       return result_of(position.after(move));
                     }).out;
    if (std::find(known.begin(), end, std::nullopt) != end) {
      other_->score_moves(position, moves, leaves);
    }
    for (std::size_t i = 0; i < moves.size(); ++i) leaves[i] = known[i].value_or(leaves[i]);
  }

 private:
  [[nodiscard]] std::optional<Leaf> result_of(const Position& position) const {
    if (const auto leaf = final_leaf(position)) return leaf;
    const auto result = tables_.probe(position);
    return result ? std::optional{table_leaf(*result, cursed_wins_)} : std::nullopt;
  }

  std::unique_ptr<Evaluator> other_;
  const Tablebases& tables_;
  bool cursed_wins_;
};

std::unique_ptr<Evaluator> make_estimator(const Scoring& scoring, bool chess960,
                                          const Patience& patience) {
  if (scoring.uses_engine()) return make_engine_evaluator(scoring, chess960, patience);
  if (scoring.limit.amount == 0) return make_builtin_evaluator();
  return std::make_unique<BuiltinSearch>(scoring.limit.amount, scoring.full_moves,
                                         patience.abandon);
}

}  // namespace

std::unique_ptr<Evaluator> make_evaluator(const Scoring& scoring, bool chess960,
                                          const Patience& patience) {
  auto evaluator = make_estimator(scoring, chess960, patience);
  if (!scoring.name.empty() && evaluator->name() != scoring.name) {
    throw bad_input(fmt::format("the tree is scored by '{}', but this run would use '{}'",
                                scoring.name, evaluator->name()),
                    "Install that version on every node, or change the tree's evaluator with "
                    "`banyan grow --switch-evaluator`.");
  }
  if (scoring.tables.directories.empty()) return evaluator;
  require_same_tables(scoring.tables);
  return std::make_unique<WithTables>(std::move(evaluator), scoring.tables);
}

}  // namespace banyan
