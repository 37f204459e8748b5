// Highway includes this file once for each instruction set, hence the toggling guard.
#if defined(BANYAN_EVAL_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BANYAN_EVAL_LANES_INL
#undef BANYAN_EVAL_LANES_INL
#else
#define BANYAN_EVAL_LANES_INL
#endif

#include <hwy/highway.h>

#include <array>

#include "banyan/chess/types.hpp"

// Bitboards, and small numbers about them, in the 64-bit lanes of a vector. A position takes two
// neighbouring lanes: White's view and Black's, each with that player's first rank at the bottom.
HWY_BEFORE_NAMESPACE();
namespace banyan::net::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class V>
HWY_INLINE V splat(V /*like*/, std::uint64_t value) {
  return Set(hn::DFromV<V>{}, value);
}
template <class V>
HWY_INLINE auto is_any(V sets) {
  return sets != splat(sets, 0);
}
template <class V>
HWY_INLINE bool all_empty(V sets) {
  return AllTrue(hn::DFromV<V>{}, sets == splat(sets, 0));
}
/// `amount` in the lanes whose set is not empty.
template <class V>
HWY_INLINE V if_any(V sets, int amount) {
  return IfThenZeroElse(sets == splat(sets, 0), splat(sets, amount));
}
/// Removes and returns the lowest square of each set.
template <class V>
HWY_INLINE V pop_each(V& sets) {
  const V lowest = AndNot(sets - splat(sets, 1), sets);
  sets = sets ^ lowest;
  return lowest;
}

template <class T, class V>
HWY_INLINE auto as(V lanes) {
  return BitCast(hn::Repartition<T, hn::DFromV<V>>{}, lanes);
}
template <class V>
HWY_INLINE V count(V sets) {
  return SumsOf8(PopulationCount(as<std::uint8_t>(sets)));
}

// The numbers fit 16 bits, for which every instruction set has these operations.
template <class V>
HWY_INLINE V times(V numbers, int factor) {
  return as<std::uint64_t>(as<std::int16_t>(numbers) * as<std::int16_t>(splat(numbers, factor)));
}
template <class V>
HWY_INLINE V at_most(V numbers, int most) {
  return as<std::uint64_t>(Min(as<std::int16_t>(numbers), as<std::int16_t>(splat(numbers, most))));
}
template <class V>
HWY_INLINE V larger(V one, V other) {
  return as<std::uint64_t>(Max(as<std::int16_t>(one), as<std::int16_t>(other)));
}
/// By how much `one` exceeds `other`, or zero.
template <class V>
HWY_INLINE V excess(V one, V other) {
  return as<std::uint64_t>(SaturatedSub(as<std::uint16_t>(one), as<std::uint16_t>(other)));
}

template <class V>
HWY_INLINE V shuffled(V lanes, const std::array<std::uint8_t, 16>& bytes) {
  const hn::Repartition<std::uint8_t, hn::DFromV<V>> d;
  return as<std::uint64_t>(TableLookupBytes(lanes, LoadDup128(d, bytes.data())));
}
/// From sets as the board has them to each player's view, and back.
template <class V>
HWY_INLINE V upright(V sets) {
  static constexpr std::array<std::uint8_t, 16> kBytes{0,  1,  2,  3,  4,  5,  6, 7,
                                                       15, 14, 13, 12, 11, 10, 9, 8};
  return shuffled(sets, kBytes);
}
/// The other player's sets, in each player's own view.
template <class V>
HWY_INLINE V opposite(V sets) {
  static constexpr std::array<std::uint8_t, 16> kBytes{15, 14, 13, 12, 11, 10, 9, 8,
                                                       7,  6,  5,  4,  3,  2,  1, 0};
  return shuffled(sets, kBytes);
}

/// With no regard for the board's sides.
template <int kSquares, class V>
HWY_INLINE V shifted(V sets) {
  if constexpr (kSquares > 0) {
    return hn::ShiftLeft<kSquares>(sets);
  } else {
    return hn::ShiftRight<-kSquares>(sets);
  }
}
template <int kFiles, int kRanks, class V>
HWY_INLINE V stepped(V sets) {
  constexpr std::uint8_t kReached = kFiles > 0 ? 0xff << kFiles & 0xff : 0xff >> -kFiles;
  return shifted<kFiles + 8 * kRanks>(sets) & splat(sets, kReached * file_bits(kFileA));
}
template <class V>
HWY_INLINE V beside(V sets) {
  return stepped<-1, 0>(sets) | stepped<1, 0>(sets);
}
/// The sets, and all squares of their files above them (1) or below them (-1).
template <int kWay, class V>
HWY_INLINE V filled(V sets) {
  sets = sets | shifted<8 * kWay>(sets);
  sets = sets | shifted<16 * kWay>(sets);
  return sets | shifted<32 * kWay>(sets);
}

template <class V>
HWY_INLINE V king_reach(V kings) {
  const V sides = beside(kings);
  return sides | shifted<8>(sides | kings) | shifted<-8>(sides | kings);
}
template <class V>
HWY_INLINE V knight_reach(V knights) {
  const V one = beside(knights), two = stepped<-2, 0>(knights) | stepped<2, 0>(knights);
  return shifted<16>(one) | shifted<-16>(one) | shifted<8>(two) | shifted<-8>(two);
}

// The sliders below take one man in each lane, or none. A subtraction borrows from the man up to
// the first blocker, and does the same downward once the board is turned over.

template <class V>
HWY_INLINE V turned_over(V sets) {
  static constexpr std::array<std::uint8_t, 16> kBytes{7,  6,  5,  4,  3,  2,  1, 0,
                                                       15, 14, 13, 12, 11, 10, 9, 8};
  return shuffled(sets, kBytes);
}
/// Each lane's lowest byte, in all of its bytes.
template <class V>
HWY_INLINE auto on_every_rank(V numbers) {
  static constexpr std::array<std::uint8_t, 16> kBytes{0, 0, 0, 0, 0, 0, 0, 0,
                                                       8, 8, 8, 8, 8, 8, 8, 8};
  return as<std::uint8_t>(shuffled(numbers, kBytes));
}
/// For a line with at most one square on each rank.
template <class V>
HWY_INLINE V reach_along(V line, V man, V occupied) {
  const V blockers = occupied & line, mirrored = turned_over(man);
  const V down = turned_over(turned_over(blockers) - (mirrored + mirrored));
  return line & ((blockers - (man + man)) ^ down);
}
template <class V>
HWY_INLINE V bishop_reach(V man, V occupied) {
  static constexpr std::array<std::uint8_t, 16> kFileBits{1, 2, 4, 8, 16, 32, 64, 128};
  const V square = count(man - splat(man, 1));
  const auto file = on_every_rank(square & splat(man, 7));
  const auto rise =
      as<std::uint8_t>(splat(man, 0x0706050403020100)) - on_every_rank(shifted<-3>(square));
  const auto reach_through = [&](auto files) HWY_ATTR {
    const auto line =
        TableLookupBytesOr0(LoadDup128(hn::DFromV<decltype(files)>{}, kFileBits.data()), files);
    return reach_along(as<std::uint64_t>(line), man, occupied);
  };
  return reach_through(file + rise) | reach_through(file - rise);
}
template <class V>
HWY_INLINE V rook_reach(V man, V occupied) {
  const auto own = as<std::uint8_t>(man), all = as<std::uint8_t>(occupied);
  const V file = as<std::uint64_t>(on_every_rank(SumsOf8(own)));
  const V right = as<std::uint64_t>(all ^ (all - (own + own)));
  const V left =
      as<std::uint64_t>(SaturatedSub(own, as<std::uint8_t>(splat(man, file_bits(kFileA)))));
  V hidden = shifted<-1>(occupied & left);
  hidden = hidden | shifted<-1>(hidden);
  hidden = hidden | shifted<-2>(hidden);
  hidden = hidden | shifted<-4>(hidden);
  return reach_along(file, man, occupied) | right | AndNot(hidden, left);
}

}  // namespace banyan::net::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
