#pragma once

#include <memory>
#include <span>
#include <string>

#include "banyan/cli/command.hpp"

namespace banyan::cli {

/// In roff, from the same descriptions as --help.
[[nodiscard]] std::string man_page(std::span<const std::unique_ptr<Command>> commands,
                                   std::string_view version);

}  // namespace banyan::cli
