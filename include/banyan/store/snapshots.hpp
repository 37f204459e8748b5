#pragma once

#include <string>

#include "banyan/store/manifest.hpp"

namespace banyan {

/// The bytes of snapshots.h5. They are built in memory and the file is replaced whole, because an
/// HDF5 file that is killed during an append can hold wrong values with no sign of it.
[[nodiscard]] std::string snapshots_file_image(const Manifest& manifest, const History& history);

}  // namespace banyan
