#pragma once

#include <span>

#include "banyan/tree/scoring.hpp"

namespace banyan {

// A tree may come from anyone, and its engine is a command to run. So the commands and options that
// this user has given are listed outside every tree, and no other is taken from one.

/// Throws unless the engine's command and each of its options are listed, or are given now.
void require_trusted_engine(const Scoring& scoring, bool is_command_given = false,
                            std::span<const EngineOption> given_options = {});
/// Lists them. If the list cannot be written, the user must go on giving them.
void trust_engine(const Scoring& scoring);

}  // namespace banyan
