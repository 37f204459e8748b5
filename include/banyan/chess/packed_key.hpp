#pragma once

#include "banyan/chess/key.hpp"
#include "banyan/chess/packed.hpp"

namespace banyan {

/// `key_of(unpack(packed))`, without building the position.
[[nodiscard]] Key key_of_packed(const PackedPosition& packed);

}  // namespace banyan
