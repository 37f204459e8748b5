#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "banyan/base/files.hpp"

namespace banyan {

/// A file without a name, which no crash can leave behind. Threads may read it at once.
class SpillFile {
 public:
  /// It takes its space in `directory`.
  explicit SpillFile(const Path& directory);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  void append(std::span<const std::byte> bytes);
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;
  void append_compressed(std::span<const std::byte> bytes);
  void read_compressed(std::uint64_t offset, std::size_t stored_bytes,
                       std::span<std::byte> bytes) const;

 private:
  OpenFile file_;
  std::uint64_t size_ = 0;
};

/// A file that takes the name `target` once it is whole, and is removed otherwise.
class Draft {
 public:
  explicit Draft(Path target);
  ~Draft();

  [[nodiscard]] const Path& path() const { return file_.path(); }
  void append(std::string_view bytes);
  void write_at(std::uint64_t offset, std::span<const std::byte> bytes);
  /// Makes it durable. Nothing more can be written.
  void close();
  /// Must follow `close`.
  void publish();

 private:
  void flush();

  Path target_;
  OpenFile file_;
  std::string buffer_;
};

[[nodiscard]] Path directory_of(const Path& file);
void require_writable_directory(const Path& directory);

inline void append_big_endian(std::string& out, std::uint64_t value, int bytes) {
  while (bytes-- > 0) out += static_cast<char>(value >> 8 * bytes);
}

inline std::uint64_t big_endian(const void* from, int bytes) {
  std::uint64_t value = 0;
  for (int i = 0; i < bytes; ++i) value = value << 8 | static_cast<const std::uint8_t*>(from)[i];
  return value;
}

}  // namespace banyan
