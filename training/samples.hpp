#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "banyan/chess/packed.hpp"

namespace banyan::training {

/// A move and Stockfish's score for the player who makes it.
struct Label {
  Move move;
  std::int16_t centipawns;
};

/// A position and its labels, best first.
struct Sample {
  PackedPosition position;
  std::vector<Label> labels;
};

/// Appends the rows of a shard that label.py wrote.
void read_shard(const std::filesystem::path& shard, std::vector<Sample>& samples);

}  // namespace banyan::training
