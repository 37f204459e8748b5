#pragma once

#include <span>

#include "banyan/base/files.hpp"
#include "banyan/cli/command.hpp"

namespace banyan::cli {

[[nodiscard]] Option force_flag(bool& target);

/// Throws if writing `output` from `inputs` would destroy what cannot be made again: text that a
/// person may have written, or what a book has learnt.
void refuse_to_destroy(const Path& output, std::span<const Path> inputs);

}  // namespace banyan::cli
