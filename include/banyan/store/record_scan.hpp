#pragma once

#include <span>

#include "banyan/tree/record.hpp"

namespace banyan {

/// Writes the score of each record to `scores`, and to `others` the places of those that are not
/// open leaves, which are few. Returns the part of `others` that it filled. Both need room for all
/// of `records`, of which there are at most 65,536.
std::span<std::uint16_t> scan_records(Layout layout, std::span<const Record> records, Score* scores,
                                      std::uint16_t* others);

}  // namespace banyan
