#pragma once

#include "entry.hpp"

namespace banyan {

/// A line a position: `bm` lists its playable moves, `am` the others, and `c0` the weights.
[[nodiscard]] std::unique_ptr<BookWriter> epd_writer(const Path& path, Weighting weighting);
/// PGN with variations, or a line of moves a row. Refuses a book that it cannot hold in memory.
[[nodiscard]] std::unique_ptr<BookWriter> lines_writer(const Path& path, BookFormat format,
                                                       Weighting weighting,
                                                       std::uint64_t memory_bytes);

}  // namespace banyan
