#include "banyan/store/manifest.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <boost/archive/text_iarchive.hpp>
#include <boost/archive/text_oarchive.hpp>
#include <boost/serialization/string.hpp>
#include <sstream>

#include "banyan/chess/fen.hpp"

namespace banyan {
namespace {

// Only numbers and strings reach the archive, so its text does not depend on Boost's version.
// Each `transcribe` both writes and reads.

template <class Archive, class T>
  requires(std::is_arithmetic_v<T> || std::is_same_v<T, std::string>)
void transcribe(Archive& archive, T& value) {
  archive & value;
}

template <class Archive>
void transcribe(Archive& archive, Position& position) {
  std::string fen = Archive::is_saving::value ? to_fen(position, true) : "";
  archive & fen;
  position = parse_fen(fen, true);
}

/// A later release may add counts at the end; those that a file lacks are zero.
template <class Archive>
void transcribe(Archive& archive, Tally& tally) {
  std::size_t size = Tally::kCounts;
  archive & size;
  if (size > Tally::kCounts) throw std::length_error{"too many counts"};
  for (std::uint64_t& count : tally.counts().first(size)) archive & count;
}

template <class Archive>
void transcribe(Archive& archive, Seconds& time) {
  auto microseconds = std::chrono::round<std::chrono::microseconds>(time).count();
  archive & microseconds;
  time = std::chrono::microseconds{microseconds};
}

template <class Archive>
void transcribe(Archive& archive, Snapshot& row) {
  archive & row.date & row.reasons;
  transcribe(archive, row.tally);
  archive & row.checkpoint_number & row.setup & row.epoch & row.root_score & row.root_move;
  Effort& effort = row.effort;
  archive & effort.ranks & effort.bytes_exchanged;
  for (Seconds* time : {&effort.wall, &effort.in_mpi, &effort.busiest}) transcribe(archive, *time);
  for (Seconds& time : effort.phases) transcribe(archive, time);
}

template <class Archive>
void transcribe(Archive& archive, EngineOption& option) {
  archive & option.name & option.value;
}

template <class Archive>
void transcribe(Archive& archive, TableFile& file) {
  archive & file.name & file.hash;
}

template <class Archive, class T>
void transcribe(Archive& archive, std::vector<T>& items, const T& blank = {}) {
  std::size_t size = items.size();
  archive & size;
  items.resize(size, blank);
  for (T& item : items) transcribe(archive, item);
}

/// Likewise, settings that a file lacks keep their defaults.
template <class Archive>
void transcribe(Archive& archive, Settings& settings) {
  int address_bits = settings.layout.address_bits();
  std::size_t size = kNumericSettings.size();
  archive & address_bits & settings.chess960 & size;
  settings.layout = Layout::with_address_bits(address_bits);
  for (std::size_t i = 0; i < size; ++i) {
    std::string name{kNumericSettings.at(i).name};
    archive & name & settings.*kNumericSettings[i].member;
  }
}

template <class Archive>
void transcribe(Archive& archive, Scoring& scoring) {
  archive & scoring.command & scoring.name;
  archive & scoring.limit.kind & scoring.limit.amount & scoring.full_moves;
  transcribe(archive, scoring.options);
  archive & scoring.tables.directories & scoring.tables.cursed_wins;
  transcribe(archive, scoring.tables.files);
}

template <class Archive>
void transcribe(Archive& archive, Manifest& manifest) {
  archive & manifest.number & manifest.stamp & manifest.digest;
  transcribe(archive, manifest.settings);
  transcribe(archive, manifest.tally);
  transcribe(archive, manifest.evaluators);
  transcribe(archive, manifest.scoring);
  transcribe(archive, manifest.roots, Position::start());
  transcribe(archive, manifest.focus, Position::start());
  transcribe(archive, manifest.part_sizes);
}

std::string heading(std::string_view kind, std::uint32_t version, std::string_view body) {
  return fmt::format("banyan {} {} {:016x}", kind, version, XXH3_64bits(body.data(), body.size()));
}

template <class Contents>
std::string encode_as(std::string_view kind, Contents contents) {
  std::ostringstream body;
  {
    boost::archive::text_oarchive archive{body, boost::archive::no_header};
    transcribe(archive, contents);
  }
  return heading(kind, kFormatVersion, body.view()) + '\n' + body.str();
}

template <class Contents>
Contents decode_as(std::string_view kind, std::string_view text, const Path& file) {
  const std::string_view first_line = text.substr(0, text.find('\n'));
  const std::string_view body = text.substr(std::min(text.size(), first_line.size() + 1));
  std::istringstream words{std::string{first_line}};
  std::string program;
  std::string found_kind;
  std::uint32_t version = 0;
  words >> program >> found_kind >> version;
  if (program == "banyan" && found_kind == kind && version > kFormatVersion) {
    throw bad_input(
        fmt::format("{}: the tree has format version {}, and this program reads up to {}",
                    file.string(), version, kFormatVersion),
        "Use a newer release of Banyan.");
  }
  if (first_line != heading(kind, kFormatVersion, body)) {
    throw damage(file, "its checksum does not match");
  }
  try {
    std::istringstream in{std::string{body}};
    boost::archive::text_iarchive archive{in, boost::archive::no_header};
    Contents contents;
    transcribe(archive, contents);
    return contents;
  } catch (const std::exception& failure) {
    throw damage(file, failure.what());
  }
}

}  // namespace

std::string encode(const Manifest& manifest) { return encode_as("manifest", manifest); }

std::string encode(const History& history) { return encode_as("history", history); }

Manifest decode_manifest(std::string_view text, const Path& file) {
  return decode_as<Manifest>("manifest", text, file);
}

History decode_history(std::string_view text, const Path& file) {
  return decode_as<History>("history", text, file);
}

Damage::Damage(const Path& file, std::string_view cause)
    : Error{Fault::kAnswerIsNo, fmt::format("{}: damaged: {}", file.string(), cause),
            "Copy the file again if you can, or else run `banyan inspect --repair` on the tree."},
      file_{file},
      cause_{cause} {}

}  // namespace banyan
