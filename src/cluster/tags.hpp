#pragma once

namespace banyan {

/// Of every point-to-point message.
enum Tag { kHeadTag, kTailTag, kRelayTag };

}  // namespace banyan
