#include "banyan/grow/presets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/algorithm/string/predicate.hpp>

#include "banyan/base/error.hpp"

namespace banyan {

void Preset::apply(Steering& steering, std::span<const Position> roots) const {
  using Weights = std::pair<std::uint64_t, std::uint64_t>;
  Weights weights{white_weight, black_weight};
  if (follows_mover) {
    const std::array<Weights, 3> choices{
        {weights, {black_weight, white_weight}, {white_weight, white_weight}}};
    const Weights held{steering.white_weight, steering.black_weight};
    if (steering.ply_price == ply_price && std::ranges::count(choices, held) > 0) return;
    const auto for_black = std::ranges::count(roots, kBlack, &Position::side_to_move);
    if (for_black > 0) weights = choices[for_black == std::ssize(roots) ? 1 : 2];
  }
  steering.ply_price = ply_price;
  std::tie(steering.white_weight, steering.black_weight) = weights;
}

std::string preset_names() {
  std::string names;
  for (const Preset& preset : kPresets) names.append(names.empty() ? "" : ", ").append(preset.name);
  return names;
}

const Preset& preset_named(std::string_view name) {
  for (const Preset& preset : kPresets) {
    if (boost::iequals(preset.name, name)) return preset;
  }
  throw bad_input(fmt::format("there is no preset '{}'", name),
                  fmt::format("The presets are: {}.", preset_names()));
}

void fit_batches(Steering& steering, const Scoring& scoring) {
  if (!scoring.is_slow()) return;
  // The floor feeds a desktop's cores; the cap is about a day of one core, or minutes of a cluster.
  constexpr double kSecondsInLargestRound = 100'000;
  steering.batch_floor = 32;
  steering.batch_cap = std::bit_floor(static_cast<std::uint64_t>(
      std::clamp(kSecondsInLargestRound / scoring.typical_seconds(), 4096.0, 262'144.0)));
}

}  // namespace banyan
