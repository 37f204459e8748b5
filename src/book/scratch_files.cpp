#include "scratch_files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zstd.h>

#include <random>
#include <vector>

#include "banyan/base/error.hpp"

namespace banyan {
namespace {

/// Unlike that of any other thread, process or node.
std::string unique_suffix() { return fmt::format("{:08x}", std::random_device{}()); }

}  // namespace

Path directory_of(const Path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

void require_writable_directory(const Path& directory) {
  if (::access(directory.c_str(), W_OK | X_OK) != 0) throw system_error(directory, "write there");
}

SpillFile::SpillFile(const Path& directory)
    : file_{directory / (".banyan-spill-" + unique_suffix()), O_RDWR | O_CREAT | O_EXCL} {
  ::unlink(file_.path().c_str());
}

void SpillFile::append(std::span<const std::byte> bytes) {
  file_.write(bytes);
  size_ += bytes.size();
}

void SpillFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const auto got = TEMP_FAILURE_RETRY(
        ::pread(file_.descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(offset)));
    if (got <= 0) throw system_error(file_.path(), "read");
    bytes = bytes.subspan(got);
    offset += got;
  }
}

void SpillFile::append_compressed(std::span<const std::byte> bytes) {
  constexpr int kFastLevel = -3;
  std::vector<std::byte> stored(ZSTD_compressBound(bytes.size()));
  const std::size_t size =
      ZSTD_compress(stored.data(), stored.size(), bytes.data(), bytes.size(), kFastLevel);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc{};
  append(std::span{stored}.first(size));
}

void SpillFile::read_compressed(std::uint64_t offset, std::size_t stored_bytes,
                                std::span<std::byte> bytes) const {
  std::vector<std::byte> stored(stored_bytes);
  read(offset, stored);
  if (ZSTD_decompress(bytes.data(), bytes.size(), stored.data(), stored.size()) != bytes.size()) {
    throw Error{Fault::kMachine, file_.path().string() + ": cannot read back what was spilt"};
  }
}

Draft::Draft(Path target)
    : target_{std::move(target)},
      file_{target_.string() + ".partial-" + unique_suffix(), O_WRONLY | O_CREAT | O_EXCL} {}

Draft::~Draft() { ::unlink(path().c_str()); }

void Draft::append(std::string_view bytes) {
  buffer_ += bytes;
  if (buffer_.size() < 1 << 18) return;
  flush();
  file_.start_syncing(0, file_.size());
}

void Draft::write_at(std::uint64_t offset, std::span<const std::byte> bytes) {
  flush();
  file_.seek(offset);
  file_.write(bytes);
}

void Draft::flush() {
  file_.write(std::as_bytes(std::span{buffer_}));
  buffer_.clear();
}

void Draft::close() {
  flush();
  file_.sync_and_close();
}

void Draft::publish() { rename_durably(path(), target_); }

}  // namespace banyan
