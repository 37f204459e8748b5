#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>

#include "banyan/chess/position.hpp"

namespace banyan {

/// A position as docs/format-positions.md stores it. Equal positions have equal bytes.
///
///   word 0 the occupied squares; words 1 and 2 four bits a man, in the order of their squares
struct PackedPosition {
  std::array<std::uint64_t, 3> words;

  auto operator<=>(const PackedPosition&) const = default;
};
static_assert(sizeof(PackedPosition) == 24, "these bytes are the disk format");

[[nodiscard]] PackedPosition pack(const Position& position);
/// `packed` must have come from pack().
[[nodiscard]] Position unpack(const PackedPosition& packed);
/// Without unpacking: only a black king that is to move has the code 15.
[[nodiscard]] constexpr Color side_to_move(const PackedPosition& packed) {
  const auto full_codes = [](std::uint64_t word) {
    return word & word >> 1 & word >> 2 & word >> 3 & 0x1111'1111'1111'1111;
  };
  return (full_codes(packed.words[1]) | full_codes(packed.words[2])) != 0 ? kBlack : kWhite;
}
/// For any bytes: nothing, unless they are what pack() gives for a legal position.
[[nodiscard]] std::optional<Position> unpack_checked(const PackedPosition& packed);

}  // namespace banyan
