#include "banyan/base/files.hpp"

#include <gmock/gmock.h>

#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace banyan::test {
namespace {

TEST(Files, AReplacementThatFindsTheDiskFullKeepsTheOldContents) {
  const Scratch scratch;
  replace_file(scratch / "file", "old");
  std::filesystem::create_symlink("/dev/full", scratch / "file.partial");
  EXPECT_THAT(refusal([&] { replace_file(scratch / "file", "new"); }, Fault::kMachine),
              testing::HasSubstr("Free some disk space"));
  EXPECT_EQ(read_file(scratch / "file"), "old");
  replace_file(scratch / "file", "new");
  EXPECT_EQ(read_file(scratch / "file"), "new");
}

TEST(Files, AMappedFileOutlivesItsName) {
  const Scratch scratch;
  make_directory(scratch / "a/b/");
  write_file(scratch / "a/b/file", "kept");
  const MappedFile mapped{scratch / "a/b/file"};
  std::filesystem::remove_all(scratch / "a");
  mapped.release_pages();
  ASSERT_EQ(mapped.bytes().size(), 4);
  EXPECT_EQ(mapped.bytes().back(), std::byte{'t'});
}

}  // namespace
}  // namespace banyan::test
