#include <gtest/gtest.h>

#include "banyan/cluster/session.hpp"
#include "support/ranks.hpp"

namespace {
const banyan::Comm* world = nullptr;
}

const banyan::Comm& banyan::test::ranks() { return *world; }

int main(int argc, char** argv) {
  const banyan::Session session;
  world = &session.comm();
  GTEST_FLAG_SET(brief, !world->is_leader());
  testing::InitGoogleTest(&argc, argv);
  return world->any(RUN_ALL_TESTS() != 0) ? 1 : 0;
}
