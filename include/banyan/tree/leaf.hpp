#pragma once

#include <algorithm>
#include <cstdint>

#include "banyan/tree/score.hpp"

namespace banyan {

/// The values are stored in the count field of a leaf's record. Wins are the side to move's.
enum class LeafKind : std::uint8_t {
  kOpen = 1,
  kCheckmate,
  kStalemate,
  kMaterial,
  kTablebaseDraw,
  kTablebaseWin,
  kTablebaseLoss
};

/// A position with no block, in two bytes: an open estimate, or a code for a final result.
class Leaf {
 public:
  Leaf() = default;

  /// An evaluator's opinion, for the side to move at the leaf. Zero is kept for real draws, so it
  /// becomes +1 for the player who has just moved.
  static constexpr Leaf estimate(int centipawns) {
    return Leaf{centipawns == 0 ? -1 : std::clamp<int>(centipawns, -kMaxEstimate, kMaxEstimate)};
  }
  /// An open leaf as it was stored.
  static constexpr Leaf open(Score score) { return Leaf{score}; }
  static constexpr Leaf final(LeafKind kind) { return Leaf{kFinal + static_cast<int>(kind)}; }
  /// Holds the place of a move whose position has a block.
  static constexpr Leaf expanded() { return Leaf{kFinal}; }

  [[nodiscard]] constexpr bool is_open() const { return code_ < kFinal; }
  /// Open, and not a proven result whose proof cleanup has cut.
  [[nodiscard]] constexpr bool is_estimate() const { return !is_proven(code_); }
  /// Open, and with a score of at most `limit`, in one comparison.
  [[nodiscard]] constexpr bool is_open_within(int limit) const {
    return code_ <= std::min<int>(limit, kMate);
  }
  [[nodiscard]] constexpr bool is_expanded() const { return code_ == kFinal; }
  [[nodiscard]] constexpr LeafKind kind() const {
    return is_open() ? LeafKind::kOpen : static_cast<LeafKind>(code_ - kFinal);
  }
  [[nodiscard]] constexpr Score score() const {
    const auto if_is = [this](LeafKind kind, int score) {
      return *this == final(kind) ? score : 0;
    };
    const auto final_score = static_cast<Score>(if_is(LeafKind::kCheckmate, -kMate) +
                                                if_is(LeafKind::kTablebaseWin, kTablebaseScore) +
                                                if_is(LeafKind::kTablebaseLoss, -kTablebaseScore));
    return is_open() ? code_ : final_score;
  }
  constexpr bool operator==(const Leaf&) const = default;

 private:
  static constexpr int kFinal = 0x7f00;
  explicit constexpr Leaf(int code) : code_{static_cast<std::int16_t>(code)} {}
  std::int16_t code_;
};
static_assert(sizeof(Leaf) == 2, "nearly every position in memory is a leaf");

}  // namespace banyan
