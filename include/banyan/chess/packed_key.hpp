#pragma once

#include "banyan/chess/key.hpp"
#include "banyan/chess/packed.hpp"

namespace banyan {

/// `key_of(unpack(packed))`, without building the position.
[[nodiscard]] Key key_of_packed(const PackedPosition& packed);
/// Likewise `material_signature(unpack(packed))`.
[[nodiscard]] std::uint64_t material_of_packed(const PackedPosition& packed);

}  // namespace banyan
