#include "eval/weights.hpp"

#include <bit>

static_assert(BANYAN_WEIGHTS_BYTES == sizeof(banyan::net::Weights<std::int16_t>),
              "the network's shape has changed: train it again");
static_assert(std::endian::native == std::endian::little, "the weights are stored unswapped");

asm(".pushsection .rodata\n"
    ".balign 64\n"
    "banyan_weights:\n"
    ".incbin \"" BANYAN_WEIGHTS_FILE
    "\"\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const banyan::net::Weights<std::int16_t> banyan_weights;

namespace banyan::net {

const Weights<std::int16_t>& embedded_weights() { return banyan_weights; }

std::string_view embedded_weights_hash() { return {BANYAN_WEIGHTS_HASH, 12}; }

}  // namespace banyan::net
