#include "banyan/base/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <utility>

#include "banyan/base/error.hpp"

namespace banyan {
namespace {

Path parent_of(const Path& path) { return std::filesystem::absolute(path).parent_path(); }

}  // namespace

OpenFile::OpenFile(Path path, int flags)
    : path_{std::move(path)}, descriptor_{::open(path_.c_str(), flags | O_CLOEXEC, 0666)} {
  if (descriptor_ < 0) throw system_error(path_, (flags & O_CREAT) != 0 ? "create" : "open");
}

OpenFile::~OpenFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::uint64_t OpenFile::size() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) throw system_error(path_, "read");
  return status.st_size;
}

void OpenFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const auto written = TEMP_FAILURE_RETRY(::write(descriptor_, bytes.data(), bytes.size()));
    if (written < 0) throw system_error(path_, "write");
    bytes = bytes.subspan(written);
  }
}

void OpenFile::seek(std::uint64_t offset) {
  if (::lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) < 0) {
    throw system_error(path_, "seek");
  }
}

void OpenFile::start_syncing(std::uint64_t offset, std::uint64_t size) const {
  ::sync_file_range(descriptor_, static_cast<off_t>(offset), static_cast<off_t>(size),
                    SYNC_FILE_RANGE_WRITE);
}

void OpenFile::sync_and_close() {
  if (::fsync(descriptor_) != 0 || ::close(std::exchange(descriptor_, -1)) != 0) {
    throw system_error(path_, "write");
  }
}

MappedFile::MappedFile(const Path& path) {
  const OpenFile file{path, O_RDONLY};
  const std::size_t size = file.size();
  if (size == 0) return;
  void* start = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.descriptor(), 0);
  if (start == MAP_FAILED) throw system_error(path, "map");
  bytes_ = {static_cast<std::byte*>(start), size};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) ::munmap(bytes_.data(), bytes_.size());
}

void MappedFile::release_pages() const { ::madvise(bytes_.data(), bytes_.size(), MADV_DONTNEED); }

std::string read_file(const Path& path) {
  const OpenFile file{path, O_RDONLY};
  std::string contents;
  std::array<char, 1 << 16> buffer;
  while (const auto got =
             TEMP_FAILURE_RETRY(::read(file.descriptor(), buffer.data(), buffer.size()))) {
    if (got < 0) throw system_error(path, "read");
    contents.append(buffer.data(), got);
  }
  return contents;
}

void write_file(const Path& path, std::string_view contents) {
  OpenFile file{path, O_WRONLY | O_CREAT | O_TRUNC};
  file.write(std::as_bytes(std::span{contents}));
  file.sync_and_close();
}

void replace_file(const Path& path, std::string_view contents) {
  const Path draft = Path{path} += ".partial";
  try {
    write_file(draft, contents);
    rename_durably(draft, path);
  } catch (const Error&) {
    ::unlink(draft.c_str());
    throw;
  }
}

void rename_durably(const Path& from, const Path& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) throw system_error(to, "create");
  sync_directory(parent_of(to));
}

void make_directory(const Path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return;
  make_directory(parent_of(path));
  if (::mkdir(path.c_str(), 0777) != 0 && errno != EEXIST) throw system_error(path, "create");
  sync_directory(parent_of(path));
}

void sync_directory(const Path& path) {
  const OpenFile directory{path, O_RDONLY | O_DIRECTORY};
  // Some network file systems cannot sync a directory, and say so with EINVAL.
  if (::fsync(directory.descriptor()) != 0 && errno != EINVAL) throw system_error(path, "sync");
}

}  // namespace banyan
