#pragma once

#include <array>
#include <span>
#include <string_view>

#include "banyan/chess/position.hpp"
#include "banyan/store/settings.hpp"
#include "banyan/tree/scoring.hpp"

namespace banyan {

/// Steering for one purpose.
struct Preset {
  std::string_view name;
  std::uint64_t ply_price;
  std::uint64_t white_weight;
  std::uint64_t black_weight;
  /// White's weight is for the side to move at the roots, and for both if that varies.
  bool follows_mover = false;

  /// Leaves alone a steering that this preset has made, whatever the roots were then.
  void apply(Steering& steering, std::span<const Position> roots) const;
};

inline constexpr std::array<Preset, 4> kPresets{{
    {"book", 30, 60, 60},
    {"white", 10, 300, 50},
    {"black", 10, 50, 300},
    {"solver", 100, 5, 1000, true},
}};

/// "book, white, black, solver"
[[nodiscard]] std::string preset_names();
/// In any letter case. Throws if there is no such preset.
[[nodiscard]] const Preset& preset_named(std::string_view name);

/// The dearer a position, the smaller the rounds: each choice of leaves then rests on fresher
/// scores.
void fit_batches(Steering& steering, const Scoring& scoring);

}  // namespace banyan
