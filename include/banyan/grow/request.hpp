#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "banyan/base/units.hpp"
#include "banyan/grow/presets.hpp"
#include "banyan/grow/scoring_request.hpp"

namespace banyan {

/// What a user asks of one run of `grow`.
struct GrowRequest : ScoringRequest {
  Path tree;
  std::vector<std::string> root_fens;
  std::optional<Path> roots_file;
  /// Games or books, whose lines are expanded first.
  std::vector<Path> line_files;
  std::optional<int> line_plies;
  bool sets_focus = false;  ///< On the ends of those lines. Without any, the focus is dropped.
  bool ends_with_lines = false;
  std::function<void(const std::string&)> warn = [](const std::string&) {};
  bool chess960 = false;
  std::optional<Preset> preset;
  std::map<std::string, std::uint64_t, std::less<>> settings;  ///< Within kNumericSettings.

  std::optional<std::uint64_t> positions;
  std::optional<Seconds> time;
  std::optional<Seconds> finish_within;
  std::optional<std::uint64_t> memory_bytes;
  std::optional<Seconds> checkpoint_every;
  std::optional<std::uint64_t> snapshot_every;
};

/// Whether the run plays Chess960. Throws if the request contradicts the tree.
[[nodiscard]] bool plays_chess960(const GrowRequest& request,
                                  const std::optional<Manifest>& existing);

/// The manifest to start from: the tree's own, which the request must not contradict, or a new one.
[[nodiscard]] Manifest reconcile(const GrowRequest& request, std::optional<Manifest> existing,
                                 const Scoring& scoring, std::span<const Position> named);

/// The roots that the request names, each once. Throws for one that is illegal or has no moves.
[[nodiscard]] std::vector<Position> named_roots(const GrowRequest& request, bool chess960);

/// Appends those of `roots` that `known` lacks, and says how many.
std::size_t add_new_roots(std::vector<Position>& known, const std::vector<Position>& roots);

}  // namespace banyan
