#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace banyan {

using Path = std::filesystem::path;

/// An open file descriptor. Every failure throws an Error that names the file.
class OpenFile {
 public:
  /// `flags` are those of open(2).
  OpenFile(Path path, int flags);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] std::uint64_t size() const;

  void write(std::span<const std::byte> bytes);
  void seek(std::uint64_t offset);
  /// A hint that lets the disk work while more is being written.
  void start_syncing(std::uint64_t offset, std::uint64_t size) const;
  /// Makes what was written durable, and closes. A full disk may be reported only here.
  void sync_and_close();

 private:
  Path path_;
  int descriptor_;
};

/// A whole file, mapped read-only. It stays readable if the file is deleted.
class MappedFile {
 public:
  explicit MappedFile(const Path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }
  /// Drops the pages read so far from this process, so that a scan stays small.
  void release_pages() const;

 private:
  std::span<std::byte> bytes_;
};

[[nodiscard]] std::string read_file(const Path& path);
/// Creates `path` and syncs its contents.
void write_file(const Path& path, std::string_view contents);
/// After a crash, `path` holds either its old contents or the new.
void replace_file(const Path& path, std::string_view contents);
/// Renames within one directory, durably.
void rename_durably(const Path& from, const Path& to);
/// Creates `path` and any missing parents, durably.
void make_directory(const Path& path);
void sync_directory(const Path& path);

}  // namespace banyan
