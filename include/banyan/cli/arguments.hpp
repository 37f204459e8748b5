#pragma once

#include <map>
#include <memory>
#include <span>

#include "banyan/base/files.hpp"
#include "banyan/cli/command.hpp"

namespace banyan::cli {

struct Given {
  std::string place;  ///< For error messages.
  std::vector<std::string> values;
};
/// By the option's name.
using Arguments = std::map<std::string, Given>;

/// The command that the arguments name, with its options set. Null if they only asked for help.
[[nodiscard]] Command* parse_arguments(std::span<const std::unique_ptr<Command>> commands, int argc,
                                       const char* const* argv);

[[nodiscard]] Arguments read_job_file(const Path& file, std::span<const Option> options);

}  // namespace banyan::cli
