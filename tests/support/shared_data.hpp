#pragma once

#include <gtest/gtest.h>

#include <filesystem>

namespace banyan::test {

/// A file among the third-party samples, which lie beside the checkout and may be absent.
inline std::filesystem::path shared_data(const std::filesystem::path& name) {
  return std::filesystem::path{BANYAN_SOURCE_DIR} / ".." / "shared" / "data" / name;
}

}  // namespace banyan::test

#define SKIP_WITHOUT(path) \
  if (!std::filesystem::exists(path)) GTEST_SKIP() << (path) << " is absent"
