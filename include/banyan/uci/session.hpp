#pragma once

#include <iosfwd>

#include "banyan/uci/player.hpp"

namespace banyan {

/// Speaks UCI until `quit` or the end of the input.
void serve_uci(std::istream& in, std::ostream& out, const PlayerSetup& setup);

}  // namespace banyan
