#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "eval/activity.hpp"
#include "eval/placement.hpp"

#ifndef XN
#define XN 128
#endif
#ifndef XM
#define XM 64
#endif
namespace banyan::net {

inline constexpr int kWidth = XN;          ///< Neurons for each player's view of the board.
inline constexpr int kActivityWidth = XM;  ///< Those of the mover's that also see activity.
inline constexpr int kPhases = 8;          ///< Output layers, chosen by the number of men.

inline constexpr int kNeuronOne = 255;    ///< The integer for 1 in a neuron, where it is clipped.
inline constexpr int kOutputOne = 64;     ///< The integer for 1 in an output weight.
inline constexpr int kOutputLimit = 127;  ///< So that a neuron times its weight fits 16 bits.
inline constexpr int kCentipawnsPerOne = 200;

template <class T, int kSize>
using Row = std::array<T, kSize>;

/// With `T` as int16_t, these are the bytes of weights.bin. Training uses float.
template <class T>
struct alignas(64) Weights {
  std::array<Row<T, kWidth>, kPlacementFeatures> placement;
  std::array<Row<T, kActivityWidth>, kActivityFeatures> activity;
  Row<T, kWidth> bias;
  /// For each phase: the view of the side to move, then the other.
  std::array<std::array<Row<T, kWidth>, 2>, kPhases> output;
};

inline int phase_of(const Position& position) {
  return (std::popcount(position.occupied()) - 1) * kPhases / 32;
}

const Weights<std::int16_t>& embedded_weights();
std::string_view embedded_weights_hash();

}  // namespace banyan::net
