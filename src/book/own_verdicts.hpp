#pragma once

#include <string>

#include "banyan/chess/game.hpp"

namespace banyan {

// What `export --follow` adds to a game is signed, with a command in a comment, which GUIs hide. So
// the next run can tell it from the user's own work.

/// The comment for a refuted move. `nag` is the mark that was added to it, or 0.
[[nodiscard]] std::string signed_verdict(int nag, std::string_view refutation,
                                         std::string_view better);
/// The comment for the first move of an added variation.
[[nodiscard]] std::string line_signature(std::size_t plies);

/// A variation that the user has since promoted, lengthened or annotated is theirs, and stays.
[[nodiscard]] Game without_own_verdicts(Game game);

}  // namespace banyan
