#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "banyan/base/error.hpp"
#include "banyan/store/analysis.hpp"

namespace banyan::cli {

/// A result, to standard output. Throws if it cannot be written.
void print(std::string_view text);
void finish_output();
/// Progress or a warning, to standard error. A log that cannot be written must not end a job.
void tell(std::string_view text);
void tell_line(const std::string& line);
/// Tells the error, and returns its exit code.
int complain(const Error& error);

/// "+0.31", "mate in 3", "mated in 2".
[[nodiscard]] std::string score_in_words(Score score);
[[nodiscard]] std::string_view side_name(Color side);

/// Quoted and escaped.
[[nodiscard]] std::string json_string(std::string_view text);
[[nodiscard]] std::string moves_json(std::span<const Move> moves, bool chess960);
/// One line of `dump`.
void append_json(std::string& out, const TreeView& tree, const Analysis& analysis);
/// An object of `members`, whose values are JSON already, and then the metrics of the last row.
[[nodiscard]] std::string metrics_json(std::string_view members, std::span<const Snapshot> rows);

}  // namespace banyan::cli
