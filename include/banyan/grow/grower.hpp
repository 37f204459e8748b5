#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "banyan/grow/expand.hpp"
#include "banyan/grow/link.hpp"
#include "banyan/store/settings.hpp"

namespace banyan {

enum class RoundResult { kGrew, kInterrupted, kOutOfAddresses, kExhausted };

/// Runs rounds: select, evaluate, link, back up. A round that does not grow changes nothing.
/// Every method is collective.
class Grower {
 public:
  /// New blocks are marked as scored by the tree's evaluator number `evaluator_number`.
  Grower(LiveTree& tree, const Settings& settings, Evaluator& evaluator,
         std::uint8_t evaluator_number);

  /// Expands those of the positions that have no block, and grows below all of them from now on.
  [[nodiscard]] RoundResult set_roots(std::span<const Position> roots);
  /// `interrupted` is collective, and is asked now and then during a long evaluation.
  [[nodiscard]] RoundResult run_round(const std::function<bool()>& interrupted);
  [[nodiscard]] bool is_exhausted() const;

 private:
  RoundResult expand(Batch batch, const std::function<bool()>& interrupted);

  LiveTree& tree_;
  Evaluator& evaluator_;
  std::uint8_t evaluator_number_;
  std::uint32_t partition_capacity_;
  Linker linker_;
  std::vector<BlockIndex> own_roots_;
};

struct Variation {
  Score score = 0;  ///< For the side to move at its start.
  std::vector<Move> moves;
};

/// Collective. The best line from an expanded position, up to a leaf, a repetition or `max_plies`.
[[nodiscard]] Variation best_variation(const LiveTree& tree, Position position, int max_plies);

}  // namespace banyan
