#pragma once

#include <optional>
#include <span>
#include <vector>

#include "banyan/grow/link.hpp"
#include "banyan/grow/rescore.hpp"
#include "banyan/grow/scorer.hpp"
#include "banyan/store/settings.hpp"

namespace banyan {

enum class RoundResult { kGrew, kInterrupted, kOutOfAddresses, kExhausted };

/// Runs rounds: select, evaluate, link, back up. A round that does not grow changes nothing.
/// Every method is collective.
class Grower {
 public:
  /// New blocks are marked as scored by the tree's evaluator number `evaluator_number`.
  Grower(LiveTree& tree, const Settings& settings, Scorer& scorer, std::uint8_t evaluator_number);

  /// Expands those of the positions that have no block, and grows below all of them from now on.
  [[nodiscard]] RoundResult set_roots(std::span<const Position> roots,
                                      const Interrupted& interrupted);
  /// From now on, shares each round evenly among those of the positions that have a block. If none
  /// has, rounds go by the roots.
  void set_focus(std::span<const Position> focus);
  /// A round that expands just these positions, which the tree or the others must lead to.
  [[nodiscard]] RoundResult expand_positions(std::span<const Position> positions,
                                             const Interrupted& interrupted);
  [[nodiscard]] RoundResult run_round(const Interrupted& interrupted);
  /// A round that refreshes estimates by the `older` evaluators; kExhausted if none is left.
  [[nodiscard]] RoundResult rescore_round(const EvaluatorSet& older,
                                          const Interrupted& interrupted);
  [[nodiscard]] bool is_exhausted() const;
  /// The blocks of all ranks that it has rescored.
  [[nodiscard]] std::uint64_t rescored() const { return rescored_; }

 private:
  [[nodiscard]] bool has_open_leaf(std::span<const BlockIndex> own_blocks) const;
  bool score(Batch& batch, const Interrupted& interrupted);
  RoundResult expand(Batch batch, const Interrupted& interrupted);

  LiveTree& tree_;
  Scorer& scorer_;
  std::uint8_t evaluator_number_;
  std::uint32_t partition_capacity_;
  Linker linker_;
  std::vector<BlockIndex> own_roots_;
  /// For each position of the focus, its block if this rank owns it.
  std::vector<std::vector<BlockIndex>> focus_;
  std::uint64_t rescored_ = 0;
};

struct Variation {
  Score score = 0;  ///< For the side to move at its start.
  std::vector<Move> moves;
};

/// Collective. The best line from an expanded position, up to a leaf, a repetition or `max_plies`.
[[nodiscard]] Variation best_variation(const LiveTree& tree, Position position, int max_plies);

}  // namespace banyan
