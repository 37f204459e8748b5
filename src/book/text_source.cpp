#include "text_source.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zstd.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filtering_streambuf.hpp>

#include "banyan/base/error.hpp"

namespace banyan {
namespace {

namespace io = boost::iostreams;

constexpr std::size_t kTextChunkBytes = std::size_t{1} << 18;

/// The bytes as they are stored, as a Boost device.
struct StoredBytes : io::source {
  StoredBytes(const Path& name, int from, std::uint64_t& counter)
      : path{&name}, descriptor{from}, count{&counter} {}

  /// The first bytes, which `read` will give again: a pipe cannot be rewound.
  std::string_view peek(std::size_t size) {
    std::string first;
    for (char c = 0; first.size() < size && read(&c, 1) > 0;) first += c;
    return peeked = first;
  }

  std::streamsize read(char* to, std::streamsize size) {
    if (const std::size_t given = peeked.copy(to, size); given > 0) {
      peeked.erase(0, given);
      return static_cast<std::streamsize>(given);
    }
    const auto got = TEMP_FAILURE_RETRY(::read(descriptor, to, size));
    if (got < 0) throw system_error(*path, "read");
    *count += got;
    return got == 0 ? -1 : got;
  }

  const Path* path;
  int descriptor;
  std::uint64_t* count;
  std::string peeked;
};

/// The extension that goes with a file's first four bytes, or nothing for plain text.
std::string_view compression_of(std::string_view start) {
  if (start.starts_with("\x1f\x8b")) return ".gz";
  if (start.starts_with("BZh")) return ".bz2";
  // The second is a frame to skip, which pzstd puts first.
  return start == "\x28\xb5\x2f\xfd" || start == "\x50\x2a\x4d\x18" ? ".zst" : "";
}

/// Boost's own filter takes a truncated file for a whole one.
class ZstdBytes : public io::source {
 public:
  explicit ZstdBytes(StoredBytes stored) : stored_{std::move(stored)} {
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, 31);
  }

  std::streamsize read(char* to, std::streamsize size) {
    ZSTD_outBuffer out{to, static_cast<std::size_t>(size), 0};
    while (out.pos == 0) {
      if (in_.pos == in_.size) {
        const std::streamsize got = stored_.read(buffer_.data(), std::ssize(buffer_));
        in_ = {buffer_.data(), static_cast<std::size_t>(std::max<std::streamsize>(got, 0)), 0};
      }
      if (in_.size == 0 && awaited_ == 0) return -1;
      awaited_ = ZSTD_decompressStream(context_.get(), &out, &in_);
      if (ZSTD_isError(awaited_) != 0 || (in_.size == 0 && out.pos == 0)) {
        throw std::ios_base::failure{"zstd"};
      }
    }
    return static_cast<std::streamsize>(out.pos);
  }

 private:
  StoredBytes stored_;
  std::shared_ptr<ZSTD_DCtx> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::vector<char> buffer_ = std::vector<char>(ZSTD_DStreamInSize());
  ZSTD_inBuffer in_{};
  std::size_t awaited_ = 0;  ///< 0 between frames.
};

std::size_t last_line_boundary(std::string_view text) {
  const std::size_t newline = text.rfind('\n');
  // A final carriage return may be the first half of a line end.
  return 1 + (newline != std::string_view::npos ? newline : text.rfind('\r', text.size() - 2));
}

}  // namespace

bool has_extension(const Path& path, std::string_view extension) {
  return equal_ignoring_case(path.extension().string(), extension);
}

bool is_compressed(const Path& path) {
  return has_extension(path, ".gz") || has_extension(path, ".bz2") || has_extension(path, ".zst");
}

class TextSource::Bytes {
 public:
  explicit Bytes(const Path& path)
      : name_{path == "-" ? "standard input" : path},
        stored_{name_, path == "-" ? STDIN_FILENO : file_.emplace(path, O_RDONLY).descriptor(),
                count_},
        compression_{is_compressed(path) ? boost::to_lower_copy(path.extension().string())
                                         : std::string{compression_of(stored_.peek(4))}} {
    constexpr std::streamsize kBuffer = 1 << 16;
    if (compression_ == ".zst") {
      unpacked_.push(ZstdBytes{stored_}, kBuffer);
    } else if (!compression_.empty()) {
      if (compression_ == ".gz") unpacked_.push(io::gzip_decompressor{15, kBuffer}, kBuffer);
      if (compression_ == ".bz2") unpacked_.push(io::bzip2_decompressor{false, kBuffer}, kBuffer);
      unpacked_.push(stored_, kBuffer);
    }
  }

  /// Less than `size` only at the end.
  std::size_t read(char* to, std::streamsize size) {
    std::streamsize total = 0;
    try {
      for (std::streamsize got = 1; got > 0 && total < size;
           total += std::max<std::streamsize>(got, 0)) {
        got = unpacked_.empty() ? stored_.read(to + total, size - total)
                                : unpacked_.sgetn(to + total, size - total);
      }
    } catch (const std::ios_base::failure&) {
      throw bad_input(fmt::format("{}: byte {}: truncated, or not in {} format", name_.string(),
                                  count_, compression_),
                      "Copy or download the file again.");
    }
    return total;
  }

  [[nodiscard]] const Path& name() const { return name_; }
  [[nodiscard]] std::uint64_t count() const { return count_; }

 private:
  Path name_;
  std::optional<OpenFile> file_;
  std::uint64_t count_ = 0;
  StoredBytes stored_;
  std::string compression_;
  io::filtering_istreambuf unpacked_;
};

TextSource::TextSource(const Path& path, BookFormat format)
    : bytes_{std::make_unique<Bytes>(path)}, name_{bytes_->name()}, format_{format} {}

TextSource::~TextSource() = default;

std::uint64_t TextSource::bytes_read() const { return bytes_->count(); }

bool TextSource::next(TextChunk& chunk) {
  std::string& text = chunk.text;
  text = rest_;
  std::size_t cut = 0;
  while (cut == 0 && !has_ended_) {
    const std::size_t size = text.size();
    if (size > kLongestGameBytes) {
      throw bad_input(fmt::format("{}: line {}: no game ends within {} MiB", name_, line_,
                                  kLongestGameBytes >> 20),
                      "Check that this is a file of games, or split that game.");
    }
    const std::size_t wanted = std::max(kTextChunkBytes, size);
    text.resize(size + wanted);
    text.resize(size + bytes_->read(&text[size], static_cast<std::streamsize>(wanted)));
    has_ended_ = text.size() < size + wanted;
    if (!std::exchange(has_begun_, true) && text.substr(0, 64).find('\0') != std::string::npos) {
      throw bad_input(fmt::format("{}: it is not plain text", name_),
                      "Save it as UTF-8, or compress that with gzip, bzip2 or zstd.");
    }
    if (has_ended_) break;
    cut = format_ == BookFormat::kPgn ? last_game_boundary(text) : last_line_boundary(text);
  }
  if (has_ended_) cut = text.size();
  rest_.assign(text, cut);
  text.resize(cut);
  chunk.name = name_;
  chunk.format = format_;
  chunk.first_line = std::exchange(line_, line_ + count_lines(text));
  return !text.empty();
}

}  // namespace banyan
