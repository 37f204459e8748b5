#include "banyan/grow/journal.hpp"

#include "banyan/chess/packed_key.hpp"

#include <fcntl.h>
#include <xxhash.h>

#include <cstring>

namespace banyan {
namespace {

// An entry is a packed position, a count of moves, that many leaves, and a checksum of all three.
constexpr std::size_t kLeavesStart = sizeof(PackedPosition) + 1;

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::uint64_t seed_of(const Manifest& manifest) {
  const TableSet& tables = manifest.scoring.tables;
  std::uint64_t seed =
      std::uint64_t{tables.cursed_wins} + 2 * std::uint64_t{manifest.settings.chess960};
  for (const TableFile& file : tables.files) seed += file.hash;
  return hash_of(manifest.scoring.description(), seed);
}

void append_bytes(std::string& text, const void* bytes, std::size_t size) {
  text.append(static_cast<const char*>(bytes), size);
}

}  // namespace

Journal::Journal(Path file, const Manifest& manifest)
    : path_{std::move(file)}, seed_{seed_of(manifest)} {}

std::string Journal::encode(std::span<const Searched> searches) const {
  std::string text;
  for (const Searched& searched : searches) {
    const std::size_t start = text.size();
    append_bytes(text, &searched.bud.position, sizeof(PackedPosition));
    append_bytes(text, &searched.move_count, 1);
    append_bytes(text, searched.leaves().data(), searched.leaves().size_bytes());
    const std::uint64_t checksum = hash_of(std::string_view{text}.substr(start), seed_);
    append_bytes(text, &checksum, sizeof checksum);
  }
  return text;
}

std::vector<Searched> Journal::recover() {
  if (!std::filesystem::exists(path_)) return {};
  const std::string text = read_file(path_);
  std::vector<Searched> searches;
  std::string_view rest = text;
  while (rest.size() > kLeavesStart) {
    Searched searched{.move_count = static_cast<std::uint8_t>(rest[kLeavesStart - 1])};
    const std::size_t size = kLeavesStart + searched.move_count * sizeof(Leaf);
    std::uint64_t checksum = 0;
    if (searched.move_count > searched.storage.size() || rest.size() < size + sizeof checksum)
      break;
    std::memcpy(&checksum, &rest[size], sizeof checksum);
    if (checksum != hash_of(rest.substr(0, size), seed_)) break;

    std::memcpy(&searched.bud.position, rest.data(), sizeof(PackedPosition));
    std::memcpy(searched.storage.data(), &rest[kLeavesStart], size - kLeavesStart);
    searched.bud.key = key_of_packed(searched.bud.position);
    searches.push_back(searched);
    rest.remove_prefix(size + sizeof checksum);
  }
  if (!rest.empty()) replace(searches);
  return searches;
}

void Journal::append(std::span<const Searched> searches) {
  constexpr Seconds kBetweenSyncs{5};
  if (file_ && Clock::now() - opened_ > kBetweenSyncs) {
    file_->sync_and_close();
    file_.reset();
  }
  if (searches.empty()) return;
  if (!file_) {
    file_.emplace(path_, O_WRONLY | O_CREAT | O_APPEND);
    opened_ = Clock::now();
  }
  const std::string text = encode(searches);
  file_->write(std::as_bytes(std::span{text}));
}

void Journal::replace(std::span<const Searched> searches) {
  file_.reset();
  if (searches.empty()) {
    std::filesystem::remove(path_);
  } else {
    replace_file(path_, encode(searches));
  }
}

}  // namespace banyan
