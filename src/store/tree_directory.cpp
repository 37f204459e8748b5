#include "banyan/store/tree_directory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "banyan/store/snapshots.hpp"

namespace banyan {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "checkpoint-";
constexpr std::string_view kDraftSuffix = ".partial";
constexpr std::string_view kOrphansPrefix = "orphans-";
constexpr std::size_t kCheckpointsKept = 2;

std::vector<std::string> names_in(const Path& directory) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator{directory}) {
    names.push_back(entry.path().filename().string());
  }
  return names;
}

bool is_draft(std::string_view name) {
  return name.ends_with(kDraftSuffix) &&
         (name.starts_with(kPrefix) || name.starts_with(TreeDirectory::kSnapshots));
}

std::string read_stored(const Path& file) {
  if (!fs::exists(file)) throw damage(file, "the file is missing");
  return read_file(file);
}

}  // namespace

Path TreeDirectory::checkpoint(std::uint64_t number) const {
  return path_ / fmt::format("{}{:06}", kPrefix, number);
}

Path TreeDirectory::draft(const Manifest& manifest) const {
  // The stamp keeps out the ranks of a killed job, which can outlive their launcher.
  return checkpoint(manifest.number) += fmt::format(".{:016x}{}", manifest.stamp, kDraftSuffix);
}

Path TreeDirectory::part_name(int part) { return fmt::format("part-{:05}.bin", part); }

Path TreeDirectory::orphans_name(std::uint64_t stamp, int part) {
  return fmt::format("{}{:016x}-{:05}.bin", kOrphansPrefix, stamp, part);
}

std::vector<Path> TreeDirectory::orphan_files(std::uint64_t number) const {
  std::vector<Path> files;
  for (const std::string& name : names_in(checkpoint(number))) {
    if (name.starts_with(kOrphansPrefix)) files.push_back(checkpoint(number) / name);
  }
  std::ranges::sort(files);
  return files;
}

std::vector<std::uint64_t> TreeDirectory::checkpoints() const {
  if (fs::is_directory(path_)) {
    if (auto numbers = checkpoint_numbers(); !numbers.empty()) return numbers;
  }
  return {manifest().number};  // Throws, unless the first checkpoint has just appeared.
}

std::vector<std::uint64_t> TreeDirectory::checkpoint_numbers() const {
  std::vector<std::uint64_t> numbers;
  for (const std::string& name : names_in(path_)) {
    if (!name.starts_with(kPrefix)) continue;
    std::uint64_t number = 0;
    std::from_chars(name.data() + kPrefix.size(), name.data() + name.size(), number);
    if (checkpoint(number).filename() == name) numbers.push_back(number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

bool TreeDirectory::has_newer_than(std::uint64_t number) const {
  const auto numbers = checkpoint_numbers();
  return !numbers.empty() && numbers.back() > number;
}

void TreeDirectory::require_unused() const {
  for (const std::string& name : names_in(path_)) {
    if (is_draft(name) || name == "lock" || name == "stop" || name == "lost+found") continue;
    if (name == "journal" || name == "journal.partial") continue;
    throw bad_input(
        fmt::format("{}: not a Banyan tree: it holds '{}' and no checkpoint", path_.string(), name),
        "Name a tree, or a new or empty directory to grow one in.");
  }
}

std::optional<Manifest> TreeDirectory::find_manifest() const {
  if (!fs::exists(path_)) return std::nullopt;
  if (!fs::is_directory(path_)) {
    throw bad_input(fmt::format("{}: not a Banyan tree: it is a file", path_.string()),
                    "A tree is a directory.");
  }
  while (true) {
    const auto numbers = checkpoint_numbers();
    const std::uint64_t newest = numbers.empty() ? 0 : numbers.back();
    try {
      if (numbers.empty()) {
        require_unused();
        return std::nullopt;
      }
      return manifest(newest);
    } catch (const Error&) {
      if (!has_newer_than(newest)) throw;
    }
  }
}

Manifest TreeDirectory::manifest() const {
  if (auto found = find_manifest()) return *std::move(found);
  throw bad_input(fmt::format("{}: not a Banyan tree: {}", path_.string(),
                              fs::exists(path_) ? "it holds no checkpoint" : "no such directory"),
                  "Check the path, or create a tree with `banyan grow`.");
}

Manifest TreeDirectory::manifest(std::uint64_t number, const char* copy) const {
  const Path file = checkpoint(number) / copy;
  Manifest manifest = decode_manifest(read_stored(file), file);
  if (manifest.number != number) throw damage(file, "it belongs to another checkpoint");
  return manifest;
}

History TreeDirectory::history(std::uint64_t number) const {
  const Path file = checkpoint(number) / kHistory;
  return decode_history(read_stored(file), file);
}

History TreeDirectory::history(const Manifest& manifest) const {
  History history = this->history(manifest.number);
  if (history.empty() || history.back().tally != manifest.tally) {
    throw damage(checkpoint(manifest.number) / kHistory, "it belongs to another checkpoint");
  }
  return history;
}

void TreeDirectory::commit(const Manifest& manifest, const History& history) const {
  for (int part = 0; part < std::ssize(manifest.part_sizes); ++part) {
    const Path file = draft(manifest) / part_name(part);
    if (fs::exists(file)) continue;
    throw Error{Fault::kMachine,
                fmt::format("{}: rank {} wrote it, but it is not there", file.string(), part),
                "Put the tree on a file system that all nodes share."};
  }
  // All that needs disk space comes before the rename, so that a full disk changes nothing.
  const Path snapshots = (path_ / kSnapshots) += kDraftSuffix;
  write_file(snapshots, snapshots_file_image(manifest, history));
  write_file(draft(manifest) / kHistory, encode(history));
  const std::string text = encode(manifest);
  for (const char* copy : {kManifest, kSpareManifest}) write_file(draft(manifest) / copy, text);
  sync_directory(draft(manifest));
  rename_durably(draft(manifest), checkpoint(manifest.number));
  rename_durably(snapshots, path_ / kSnapshots);
}

bool TreeDirectory::is_published(const Manifest& manifest, const History& history) const {
  const Path file = path_ / kSnapshots;
  return fs::exists(file) && read_file(file) == snapshots_file_image(manifest, history);
}

void TreeDirectory::publish(const Manifest& manifest, const History& history) const {
  if (is_published(manifest, history)) return;
  replace_file(path_ / kSnapshots, snapshots_file_image(manifest, history));
}

void TreeDirectory::discard(const Manifest& manifest) const {
  std::error_code ignored;
  fs::remove_all(draft(manifest), ignored);
  fs::remove((path_ / kSnapshots) += kDraftSuffix, ignored);
}

Path TreeDirectory::set_aside(std::uint64_t number) const {
  Path folder = path_ / fmt::format("damaged-{:06}", number);
  while (fs::exists(folder)) folder += "+";
  rename_durably(checkpoint(number), folder);
  return folder;
}

void TreeDirectory::tidy() const {
  // What cannot go now goes next time.
  std::error_code ignored;
  const auto numbers = checkpoint_numbers();
  for (std::size_t i = 0; i + kCheckpointsKept < numbers.size(); ++i) {
    fs::rename(checkpoint(numbers[i]), checkpoint(numbers[i]) += kDraftSuffix, ignored);
  }
  for (const std::string& name : names_in(path_)) {
    if (is_draft(name)) fs::remove_all(path_ / name, ignored);
  }
}

}  // namespace banyan
