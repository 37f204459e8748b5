#include "banyan/cli/overwriting.hpp"

#include <algorithm>

#include "banyan/base/error.hpp"
#include "banyan/book/learn.hpp"

namespace banyan::cli {

Option force_flag(bool& target) {
  return flag("--force", "Replace an existing text output, or a book that has learnt", target);
}

void refuse_to_destroy(const Path& output, std::span<const Path> inputs) {
  std::error_code ignored;
  if (!std::filesystem::exists(output, ignored) || std::filesystem::is_empty(output, ignored))
    return;
  // `book make *.pgn` would take the first file of games for the output.
  if (is_text(format_of(output))) {
    throw bad_input(output.string() + ": the output exists, and may hold games",
                    "Name a new file as the output. To replace this one, give --force.");
  }
  const auto is_output = [&](const Path& input) {
    return std::filesystem::equivalent(input, output, ignored);
  };
  if (std::ranges::any_of(inputs, is_output) || !holds_learning(output)) return;
  throw bad_input(
      output.string() + ": the output exists, and holds what `book learn` recorded",
      "To keep that, give it to `book make` as an input too. To replace it, give --force.");
}

}  // namespace banyan::cli
