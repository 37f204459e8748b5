#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace banyan {

/// Removes and returns the first word of `text`; empty if there is none.
std::string_view take_word(std::string_view& text);

/// What an engine's `info` line says.
struct UciInfo {
  std::optional<int> depth;
  int rank = 1;  ///< Among the lines of a MultiPV search.
  std::uint64_t nodes = 0;
  /// For the side to move, within ±kMaxEstimate, which stands for a mate.
  std::optional<int> centipawns;
  bool is_bound = false;
  std::string_view first_move;
};

/// Nothing for any other line. Throws an Error if a number cannot be read.
[[nodiscard]] std::optional<UciInfo> parse_info(std::string_view line);

}  // namespace banyan
