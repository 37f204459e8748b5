#pragma once

#include <optional>

#include "banyan/chess/types.hpp"
#include "banyan/cli/command.hpp"

namespace banyan::cli {

[[nodiscard]] Option plies_option(std::string help, std::optional<int>& target);
[[nodiscard]] Option centipawns_option(std::string name, std::string help,
                                       std::optional<int>& target);
[[nodiscard]] Option side_option(std::string help, std::optional<Color>& target);

}  // namespace banyan::cli
