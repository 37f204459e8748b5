#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

#include "banyan/base/error.hpp"

/// Each target defines this. It may throw an Error, and nothing else.
void fuzz(const std::string& input);

inline void require(bool holds) {
  if (!holds) std::abort();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    fuzz({data, data + size});
  } catch (const banyan::Error& error) {
    require(error.fault() == banyan::Fault::kBadInput);
  }
  return 0;
}
