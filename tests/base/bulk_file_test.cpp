#include "banyan/base/bulk_file.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <random>

#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace banyan::test {
namespace {

constexpr std::size_t kBuffer = BulkFile::kBufferBytes;

std::string write_in_bulk(const Path& path, std::size_t head, std::size_t size) {
  std::string contents(size, 0);
  std::ranges::generate(contents, std::minstd_rand{1});
  const auto bytes = std::as_bytes(std::span{contents});
  BulkFile file{path, head};
  while (file.size() < size) {
    file.append(bytes.subspan(file.size(), std::min<std::size_t>(100'003, size - file.size())));
  }
  file.finish(bytes.first(head));
  return contents;
}

TEST(BulkFile, HoldsEveryByteWhereverItsBuffersEnd) {
  const Scratch scratch;
  for (const std::size_t head : {std::size_t{77}, kBuffer + 5}) {
    for (const std::size_t size : {head, 2 * kBuffer, 3 * kBuffer + 1}) {
      const Path path = scratch / std::to_string(head + size);
      const std::string contents = write_in_bulk(path, head, size);
      EXPECT_TRUE(read_file(path) == contents) << head << " of " << size;
    }
  }
}

TEST(BulkFile, AFailureInTheBackgroundIsThrownWithItsCause) {
  const Scratch scratch;
  rlimit before{};
  ::getrlimit(RLIMIT_FSIZE, &before);
  const rlimit low{kBuffer + 1001, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &low);
  const auto message =
      refusal([&] { write_in_bulk(scratch / "file", 8, 2 * kBuffer); }, Fault::kMachine);
  ::setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(message, testing::HasSubstr("File too large"));
}

}  // namespace
}  // namespace banyan::test
