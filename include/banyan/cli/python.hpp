#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace banyan::cli {

/// The path of a nameless file with these contents, which a program run in our place can open.
[[nodiscard]] std::string inherited_file(std::string_view contents);

/// Replaces this process with the analysis package, under $BANYAN_PYTHON or else python3.
[[noreturn]] void run_analysis(std::vector<std::string> arguments);

}  // namespace banyan::cli
