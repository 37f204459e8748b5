#pragma once

#include <vector>

#include "banyan/cli/command.hpp"
#include "banyan/grow/scoring_request.hpp"

namespace banyan::cli {

/// The options that choose an evaluator and tables. Their setters refer to `request`.
[[nodiscard]] std::vector<Option> scoring_options(ScoringRequest& request);

/// Throws unless `text` is a count within the range.
[[nodiscard]] std::uint64_t parse_count_within(const std::string& text, std::uint64_t lowest,
                                               std::uint64_t highest);

}  // namespace banyan::cli
