#pragma once

#include <optional>
#include <vector>

#include "banyan/store/manifest.hpp"

namespace banyan {

/// The files of a tree, and the steps by which a new checkpoint joins them.
class TreeDirectory {
 public:
  static constexpr const char* kManifest = "manifest";
  /// The same bytes. A tree's roots and settings are nowhere else.
  static constexpr const char* kSpareManifest = "spare-manifest";
  static constexpr const char* kHistory = "history";
  static constexpr const char* kSnapshots = "snapshots.h5";

  explicit TreeDirectory(Path path) : path_{std::move(path)} {}

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] Path checkpoint(std::uint64_t number) const;
  /// Where a checkpoint is written. Readers ignore it.
  [[nodiscard]] Path draft(const Manifest& manifest) const;
  /// Where slow searches are kept until a checkpoint holds them.
  [[nodiscard]] Path journal() const { return path_ / "journal"; }
  [[nodiscard]] static Path part_name(int part);
  /// Of a part file of orphans, which the checkpoint with this stamp isolated.
  [[nodiscard]] static Path orphans_name(std::uint64_t stamp, int part);
  [[nodiscard]] std::vector<Path> orphan_files(std::uint64_t number) const;
  /// Oldest first. Throws unless there is a tree, however damaged.
  [[nodiscard]] std::vector<std::uint64_t> checkpoints() const;

  /// Of the newest checkpoint; nothing if the directory is absent or unused. Throws if it holds
  /// something other than a tree.
  [[nodiscard]] std::optional<Manifest> find_manifest() const;
  /// The same, but there must be a tree.
  [[nodiscard]] Manifest manifest() const;
  [[nodiscard]] Manifest manifest(std::uint64_t number, const char* copy = kManifest) const;
  [[nodiscard]] History history(std::uint64_t number) const;
  /// The same, but it must end in the manifest's counts.
  [[nodiscard]] History history(const Manifest& manifest) const;
  /// Whether a later checkpoint has appeared, so that this one may have been removed.
  [[nodiscard]] bool has_newer_than(std::uint64_t number) const;

  /// Makes the draft, whose part files must be durable, the newest checkpoint.
  void commit(const Manifest& manifest, const History& history) const;
  /// Whether snapshots.h5 holds just these rows.
  [[nodiscard]] bool is_published(const Manifest& manifest, const History& history) const;
  /// Rebuilds snapshots.h5, unless it does.
  void publish(const Manifest& manifest, const History& history) const;
  /// Removes what a failed attempt at this checkpoint has left.
  void discard(const Manifest& manifest) const;
  /// Takes a checkpoint out of the tree, with its files untouched, and returns its new folder.
  [[nodiscard]] Path set_aside(std::uint64_t number) const;
  /// Removes drafts, and all checkpoints but the last two. For the writer only.
  void tidy() const;

 private:
  /// Oldest first.
  [[nodiscard]] std::vector<std::uint64_t> checkpoint_numbers() const;
  void require_unused() const;

  Path path_;
};

}  // namespace banyan
