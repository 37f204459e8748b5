#pragma once

#include <cstdint>

#include "banyan/chess/position.hpp"

namespace banyan {

/// The number of sequences of `depth` legal moves.
[[nodiscard]] std::uint64_t perft(const Position& position, int depth);

}  // namespace banyan
