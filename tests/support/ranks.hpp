#pragma once

#include "banyan/cluster/comm.hpp"

namespace banyan::test {

/// The ranks that run this test program. Tests on ranks use EXPECT, never ASSERT: a rank that
/// returned early would leave the others waiting.
const Comm& ranks();

}  // namespace banyan::test
