#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "eval/activity.hpp"
#include "eval/placement.hpp"

namespace banyan::net {

inline constexpr int kWidth = 192;         ///< Neurons for each player's view of the board.
inline constexpr int kActivityWidth = 32;  ///< Those of the mover's that also see activity.
inline constexpr int kPhases = 8;          ///< Of the game, by the number of men.

/// The integer for 1 in a neuron, where it is clipped: the largest whose square fits 16 bits.
inline constexpr int kNeuronOne = 181;
/// The integer for one centipawn in an output weight.
inline constexpr int kOutputCentipawn = 4;

template <class T, int kSize>
using Row = std::array<T, kSize>;

/// With `T` as int16_t, these are the bytes of weights.bin. Training uses float.
template <class T>
struct alignas(64) Weights {
  std::array<Row<T, kWidth>, kPlacementFeatures> placement;
  std::array<Row<T, kActivityWidth>, kActivityFeatures> activity;
  Row<T, kWidth> bias;
  /// For each phase and head: the view of the side to move, then the other.
  std::array<std::array<Row<T, kWidth>, 2>, 2 * kPhases> output;
};

/// The two questions that the network answers.
enum Head {
  kStanding,  ///< What is the position worth if the side to move captures nothing?
  kGuess,     ///< What will it be worth after the captures, beyond their likely gain?
};

inline int output_layer(const Position& position, Head head) {
  return (std::popcount(position.occupied()) - 1) * kPhases / 32 * 2 + head;
}

const Weights<std::int16_t>& embedded_weights();
std::string_view embedded_weights_hash();

}  // namespace banyan::net
