#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <sstream>

#include "banyan/base/error.hpp"
#include "banyan/base/files.hpp"
#include "banyan/eval/tablebases.hpp"

namespace banyan {
namespace {

using Bytes = std::span<const std::byte>;

Error damaged_table(const Path& file, std::string_view cause) {
  return bad_input(fmt::format("{}: damaged: {}", file.string(), cause),
                   "Copy or download the table again, and compare its published checksum.");
}

/// The little-endian number at `offset`, or 0 past the end.
std::uint64_t number_at(Bytes bytes, std::uint64_t offset, std::size_t size = 1) {
  std::uint64_t number = 0;
  if (offset + size <= bytes.size()) std::memcpy(&number, &bytes[offset], size);
  return number;
}

/// What the header of a table of results says must follow it, leaving out a small sparse index.
std::uint64_t least_size(Bytes bytes, const std::string& material) {
  const std::uint64_t sides = 1 + (number_at(bytes, 4) & 1);
  const std::uint64_t pawn_files = (number_at(bytes, 4) & 2) != 0 ? 4 : 1;
  const bool both_have_pawns =
      material.find('P') < material.find('v') && material.find('v') < material.rfind('P');
  std::uint64_t at = 5 + pawn_files * (material.size() + (both_have_pawns ? 1 : 0));
  at += at % 2;
  std::uint64_t payload = 0;
  for (std::uint64_t part = 0; part < sides * pawn_files; ++part) {
    if (const bool is_one_value = (number_at(bytes, at) & 0x80) != 0; is_one_value) {
      at += 2;
      continue;
    }
    payload += number_at(bytes, at + 4, 4) * (2 + (1ULL << number_at(bytes, at + 1) % 32));
    const std::uint64_t code_lengths = number_at(bytes, at + 8) - number_at(bytes, at + 9) + 1;
    const std::uint64_t symbols = number_at(bytes, at + 10 + 2 * (code_lengths % 256), 2);
    at += 12 + 2 * (code_lengths % 256) + 3 * symbols + symbols % 2;
  }
  return at + payload + 16;
}

/// Fathom trusts its files, and crashes on one that is cut short.
void check_table(const Path& file, Bytes bytes) {
  const bool holds_results = file.extension() == ".rtbw";
  if (number_at(bytes, 0, 4) != (holds_results ? 0x5d23e871 : 0xa50c66d7)) {
    throw damaged_table(file, "it does not start as a Syzygy table does");
  }
  if (bytes.size() % 64 != 16 || (holds_results && bytes.size() < least_size(bytes, file.stem()))) {
    throw damaged_table(file, fmt::format("{} bytes is not its whole length", bytes.size()));
  }
}

/// Of all bytes up to five men. Larger tables fill many gigabytes, so their last bytes stand for
/// them, which hold their maker's checksum.
std::uint64_t table_hash(const Path& file, Bytes bytes) {
  const bool is_small = file.stem().string().size() <= std::strlen("KRPvKR");
  const Bytes hashed = is_small ? bytes : bytes.last(16);
  return XXH3_64bits_withSeed(hashed.data(), hashed.size(), bytes.size());
}

}  // namespace

std::vector<TableFile> list_tables(const std::string& directories) {
  require_fathom();
  std::map<std::string, std::uint64_t> hashes;  // Of two files of one name, Fathom takes the first.
  std::istringstream list{directories};
  for (std::string directory; std::getline(list, directory, ':');) {
    if (!std::filesystem::is_directory(directory)) {
      throw bad_input(fmt::format("{}: no such directory of tables", directory),
                      "Say where the Syzygy tables are with --syzygy.");
    }
    for (const Path& file : std::vector<Path>(std::filesystem::directory_iterator{directory}, {})) {
      if (file.extension() != ".rtbw" && file.extension() != ".rtbz") continue;
      if (!file.filename().string().starts_with('K')) continue;
      const MappedFile mapped{file};
      check_table(file, mapped.bytes());
      if (file.extension() != ".rtbw") continue;
      hashes.emplace(file.filename(), table_hash(file, mapped.bytes()));
    }
  }
  if (hashes.empty()) {
    throw bad_input(fmt::format("{}: holds no Syzygy table", directories),
                    "Name the directory of the .rtbw files, or several with ':' between them.");
  }
  std::vector<TableFile> files;
  files.reserve(hashes.size());
  for (const auto& [name, hash] : hashes) files.push_back({name, hash});
  return files;
}

void require_same_tables(const TableSet& tables) {
  const std::vector<TableFile> found = list_tables(tables.directories);
  const auto [has, wants] = std::ranges::mismatch(found, tables.files);
  const bool has_more = has != found.end();
  const bool wants_more = wants != tables.files.end();
  if (!has_more && !wants_more) return;
  if (has_more && wants_more && has->name == wants->name) {
    throw damaged_table(Path{tables.directories} / has->name,
                        "it has changed since the tree was created");
  }
  const bool is_missing = wants_more && (!has_more || wants->name < has->name);
  throw bad_input(fmt::format("{}: {} is {}", tables.directories, (is_missing ? wants : has)->name,
                              is_missing ? "missing" : "not among the tree's tables"),
                  "A tree keeps the tables that it was created with. Give --syzygy a directory "
                  "of just those, or start a new tree.");
}

}  // namespace banyan
