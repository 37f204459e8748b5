#pragma once

#include <functional>
#include <memory>
#include <string>

#include "banyan/book/games.hpp"

namespace banyan {

[[nodiscard]] bool has_extension(const Path& path, std::string_view extension);
[[nodiscard]] bool is_compressed(const Path& path);

/// Some whole games of a file.
struct TextChunk {
  std::string text;
  std::string name;  ///< Of the file, for messages.
  BookFormat format = BookFormat::kPgn;
  std::size_t first_line = 1;
};

/// Reads a text file or standard input, unpacks it, and cuts it between games.
class TextSource {
 public:
  TextSource(const Path& path, BookFormat format);
  ~TextSource();

  /// False at the end.
  bool next(TextChunk& chunk);
  /// Of the file as it is stored.
  [[nodiscard]] std::uint64_t bytes_read() const;

 private:
  class Bytes;

  std::unique_ptr<Bytes> bytes_;
  std::string name_;
  BookFormat format_;
  std::string rest_;
  std::size_t line_ = 1;
  bool has_begun_ = false, has_ended_ = false;
};

/// Visits the good games of a chunk, and counts and reports the others.
void read_chunk(const TextChunk& chunk, const PgnOptions& options, GameCounts& counts,
                const GameVisitor& visit, const Warn& warn);

}  // namespace banyan
