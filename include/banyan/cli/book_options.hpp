#pragma once

#include <vector>

#include "banyan/book/build.hpp"
#include "banyan/cli/command.hpp"

namespace banyan::cli {

/// Where they are 0, gives `build` every processor and the memory that the machine can spare.
[[nodiscard]] BuildOptions with_resources(BuildOptions build);
/// The limits, filters and resources of `book make`.
[[nodiscard]] std::vector<Option> build_options(BuildOptions& build);

}  // namespace banyan::cli
