// Highway includes this file once for each instruction set, hence the toggling guard.
#if defined(BANYAN_EVAL_ACCUMULATOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BANYAN_EVAL_ACCUMULATOR_INL
#undef BANYAN_EVAL_ACCUMULATOR_INL
#else
#define BANYAN_EVAL_ACCUMULATOR_INL
#endif

#include <hwy/highway.h>

#include <numeric>

#include "eval/weights.hpp"

HWY_BEFORE_NAMESPACE();
namespace banyan::net::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::CappedTag<T, 64 / sizeof(T)>;

/// Sets `sum` to the start of `base` plus the `rows` that `features` name.
template <class T, std::size_t kSize, std::size_t kRows>
HWY_INLINE void add_rows(const T* base, const std::array<std::array<T, kSize>, kRows>& rows,
                         const Features& features, std::array<T, kSize>& sum) {
  const Tag<T> d;
  constexpr std::size_t kLanes = MaxLanes(d);
  constexpr std::size_t kTile = std::gcd(kSize / kLanes, 12);  // Fits in registers.
  for (std::size_t first = 0; first < kSize; first += kTile * kLanes) {
    hn::Vec<Tag<T>> tile[kTile];
    for (std::size_t i = 0; i < kTile; ++i) tile[i] = Load(d, base + first + i * kLanes);
    for (const int feature : features) {
      const T* row = &rows[feature][first];
      for (std::size_t i = 0; i < kTile; ++i) tile[i] = Add(tile[i], Load(d, row + i * kLanes));
    }
    for (std::size_t i = 0; i < kTile; ++i) Store(tile[i], d, &sum[first + i * kLanes]);
  }
}

/// A position with what the network knows of its placement, which a move changes but little.
template <class T>
struct Node {
  Node(const Weights<T>& weights, const Position& root)
      : position{root}, material{material_balance(root)} {
    for (const Color player : {kWhite, kBlack}) refresh(weights, player);
  }

  HWY_INLINE Node(const Weights<T>& weights, const Node& parent, Move move, const Position& child)
      : position{child} {
    const Color mover = parent.position.side_to_move();
    if (move.is_castling()) [[unlikely]] {
      material = -parent.material;
      for (const Color player : {kWhite, kBlack}) refresh(weights, player);
      return;
    }
    const PieceType lifted = parent.position.type_at(move.from());
    const PieceType dropped = position.type_at(move.to());
    const Bitboard taken = parent.position.pieces(~mover) & ~position.pieces(~mover);
    material = kPieceValue[lifted] - kPieceValue[dropped] - parent.material;

    const auto update = [&](auto take) HWY_ATTR {
      for (const Color player : {kWhite, kBlack}) {
        const View view{position, player};
        if (view != View{parent.position, player}) [[unlikely]] {
          refresh(weights, player);
          continue;
        }
        const Tag<T> d;
        const auto& from = weights.placement[view.feature(mover, lifted, move.from())];
        const auto& to = weights.placement[view.feature(mover, dropped, move.to())];
        for (std::size_t i = 0; i < kWidth; i += Lanes(d)) {
          const auto step = Sub(Load(d, &to[i]), Load(d, &from[i]));
          Store(take(Add(Load(d, &parent.sums[player][i]), step), view, i), d, &sums[player][i]);
        }
      }
    };
    if (taken == 0) {
      update([](auto sum, View, std::size_t) HWY_ATTR { return sum; });
      return;
    }
    const auto square = first_square(taken);
    const PieceType victim = parent.position.type_at(square);
    material -= kPieceValue[victim];
    update([&](auto sum, View view, std::size_t i) HWY_ATTR {
      return Sub(sum, Load(Tag<T>{}, &weights.placement[view.feature(~mover, victim, square)][i]));
    });
  }

  alignas(64) std::array<Row<T, kWidth>, 2> sums;  ///< By the player whose view it is.
  const Position& position;
  int material;  ///< For the side to move.

 private:
  HWY_NOINLINE void refresh(const Weights<T>& weights, Color player) {
    add_rows(weights.bias.data(), weights.placement, placement(position, player), sums[player]);
  }
};

}  // namespace banyan::net::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
