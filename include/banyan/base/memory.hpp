#pragma once

#include <cstdint>

#include "banyan/base/files.hpp"

namespace banyan {

/// Bytes that this process holds and the kernel cannot drop.
[[nodiscard]] std::uint64_t memory_in_use();

/// Bytes that the processes of this job may still take on this node: what is free, within the
/// limit of every enclosing cgroup. `root` is where /proc and /sys are found.
[[nodiscard]] std::uint64_t memory_left_on_node(const Path& root = "/");

/// Bytes that `ulimit -v` and `ulimit -d` leave to this process.
[[nodiscard]] std::uint64_t memory_left_to_process();

}  // namespace banyan
