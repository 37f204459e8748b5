#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "banyan/tree/record.hpp"
#include "banyan/tree/steering.hpp"

namespace banyan {

/// What is fixed when a tree is created.
struct Settings : Steering {
  bool chess960 = false;
  Layout layout = Layout::narrow();
  /// Lowers the records that a partition may hold, to rehearse running out of addresses.
  std::uint64_t partition_limit = Layout::wide().partition_capacity();

  [[nodiscard]] std::uint32_t partition_capacity() const {
    return std::min(static_cast<std::uint32_t>(partition_limit), layout.partition_capacity());
  }
};

/// A setting that is a number, under its name on the command line and in the manifest.
struct NumericSetting {
  std::string_view name;
  std::uint64_t Settings::* member;
  std::uint64_t lowest;
  std::uint64_t highest;
  std::string_view meaning;
};

inline constexpr std::array<NumericSetting, 7> kNumericSettings{{
    {"ply-price", &Settings::ply_price, 1, 10'000,
     "Centipawns that each ply adds to a leaf's cost: low grows deep, high grows wide"},
    {"white-weight", &Settings::white_weight, 0, 1'000,
     "Per cent of what White's moves lose that is added to the cost"},
    {"black-weight", &Settings::black_weight, 0, 1'000, "The same for Black's moves"},
    {"batch-share", &Settings::batch_per_mille, 0, 1'000,
     "Leaves that a round takes for each 1,000 expanded positions"},
    {"batch-floor", &Settings::batch_floor, 1, 1U << 30, "Fewest leaves in a round"},
    {"batch-cap", &Settings::batch_cap, 1, 1U << 30, "Most leaves in a round"},
    {"partition-limit", &Settings::partition_limit, 256, Layout::wide().partition_capacity(),
     "Most records in a partition, to rehearse running out of addresses"},
}};

}  // namespace banyan
