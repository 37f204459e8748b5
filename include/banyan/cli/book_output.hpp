#pragma once

#include <string>

#include "banyan/book/book.hpp"
#include "banyan/cli/command.hpp"

namespace banyan::cli {

[[nodiscard]] Option book_argument(Path& target);

/// A JSON array of the node's moves. What the book does not hold is left out.
[[nodiscard]] std::string book_moves_json(const BookNode& node);
/// One line of `book dump`.
[[nodiscard]] std::string book_node_json(const BookNode& node);
/// A table of the node's moves, which must have weights.
[[nodiscard]] std::string book_moves_table(const BookNode& node);

/// Each on a line of standard error, after the file's name if there is one.
void tell_notes(const Notes& notes, const Path& file = {});

}  // namespace banyan::cli
