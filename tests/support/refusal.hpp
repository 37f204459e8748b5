#pragma once

#include <gtest/gtest.h>

#include <string>

#include "banyan/base/error.hpp"

namespace banyan::test {

/// The message of the Error, of that fault, that `action` throws.
std::string refusal(auto action, Fault fault = Fault::kBadInput) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(error.fault(), fault);
    return error.what();
  }
  return "(accepted)";
}

}  // namespace banyan::test
