#pragma once

#include <span>

#include "banyan/tree/record.hpp"

namespace banyan {

/// Writes the score of each record to `scores`, and copies to `others` those that are not open
/// leaves. Returns how many they are. Both need room for all of `records`.
std::size_t scan_records(Layout layout, std::span<const Record> records, Score* scores,
                         Record* others);

}  // namespace banyan
