#pragma once

#include <compare>
#include <cstdint>

#include "banyan/tree/score.hpp"

namespace banyan {

/// A score with its distance: the plies to the leaf that it comes from, if the side ahead hurries
/// and the side behind delays. Values order as the side to move prefers them.
///
/// Each ply weakens a value a little, so minimax over values has one fixed point even in a graph
/// with cycles, and the side ahead makes progress by taking the highest.
class Value {
 public:
  Value() = default;
  /// A draw has no distance, and neither has a proven score, which counts plies itself.
  explicit constexpr Value(Score score, int distance = 0)
      : raw_{score * kUnit - sign(score) * distance} {}

  [[nodiscard]] constexpr Score score() const {
    return static_cast<Score>((raw_ + (raw_ > 0 ? kUnit - 1 : 0)) >> kUnitBits);
  }
  [[nodiscard]] constexpr int distance() const { return (score() * kUnit - raw_) * sign(raw_); }

  /// The value of the move that leads here.
  [[nodiscard]] constexpr Value backed_up() const {
    const int step = magnitude() > kMaxEstimate * kUnit ? kUnit : 1;
    Value result;
    result.raw_ = sign(raw_) * step - raw_;
    return result;
  }

  /// Whether this value gives the side that `before` favoured less than `before` did.
  [[nodiscard]] constexpr bool is_retreat_from(Value before) const {
    return before.raw_ > 0 ? raw_ < before.raw_ : before.raw_ < 0 && raw_ > before.raw_;
  }

  constexpr auto operator<=>(const Value&) const = default;

 private:
  static constexpr int kUnitBits = 16;
  static constexpr int kUnit = 1 << kUnitBits;
  static constexpr int sign(int number) { return int{number > 0} - int{number < 0}; }
  [[nodiscard]] constexpr int magnitude() const { return raw_ < 0 ? -raw_ : raw_; }

  std::int32_t raw_;
};
static_assert(Value{-kMate}.backed_up() == Value{15'999});
static_assert(Value{30}.backed_up() == Value{-30, 1} && Value{0}.backed_up() == Value{0});
static_assert(Value{30, 2} > Value{30, 4} && Value{-30, 4} > Value{-30, 2});
static_assert(Value{-1, 7}.score() == -1 && Value{1, 7}.score() == 1);
static_assert(Value{-1, 7}.distance() == 7 && Value{1, 7}.distance() == 7);

}  // namespace banyan
