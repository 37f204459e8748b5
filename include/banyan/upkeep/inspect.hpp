#pragma once

#include "banyan/upkeep/census.hpp"
#include "banyan/upkeep/regions.hpp"

namespace banyan {

/// The same on every rank, but for the history, which only the leader has.
struct Inspection {
  Manifest manifest;
  bool is_manifest_borrowed = false;
  History history;  ///< Empty if it is damaged.
  Tally tally;      ///< As recounted.
  std::uint64_t digest = 0;
  std::vector<Path> sound_orphan_files;  ///< On the leader only.
  Problems problems;
  std::optional<DrawRegions> regions;  ///< If asked for, and the tree is sound.

  [[nodiscard]] bool is_ok() const { return problems.count() == 0; }
};

/// Collective. Checks and recounts the newest checkpoint. It takes no lock and changes nothing.
[[nodiscard]] Inspection inspect(const Comm& comm, const TreeDirectory& directory, bool deep,
                                 bool regions = false);

}  // namespace banyan
