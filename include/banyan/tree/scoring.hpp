#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace banyan {

/// How far one search goes.
struct SearchLimit {
  enum Kind : int { kDepth, kNodes, kMilliseconds };

  Kind kind = kDepth;
  std::uint64_t amount = 0;

  /// "depth 20", "nodes 5000" or "movetime 100", as UCI's `go` takes it.
  [[nodiscard]] std::string words() const;
};

struct EngineOption {
  std::string name;
  std::string value;
};

/// One table of wins, draws and losses.
struct TableFile {
  std::string name;  ///< "KRvK.rtbw"
  std::uint64_t hash = 0;

  auto operator<=>(const TableFile&) const = default;
};

/// The Syzygy tables whose results are final in a tree.
struct TableSet {
  std::string directories;       ///< With ':' between them. Empty if the tree has no tables.
  std::vector<TableFile> files;  ///< Sorted.
  bool cursed_wins = false;      ///< A win that the fifty-move rule spoils is still a win.
};

/// All that it takes to build an evaluator.
struct Scoring {
  std::string command;  ///< Starts a UCI engine. Empty for the built-in evaluator.
  std::string name;     ///< What the evaluator calls itself; empty until it has been asked.
  std::vector<EngineOption> options;  ///< Sorted by name.
  SearchLimit limit;
  std::uint64_t full_moves = 4;  ///< How many of a position's best moves get the whole limit.
  TableSet tables;

  [[nodiscard]] bool uses_engine() const { return !command.empty(); }
  /// The name, the limit and the options. Equal descriptions promise equal scores.
  [[nodiscard]] std::string description() const;
  /// The order of magnitude of one position's cost. It follows from the limit, not from a clock.
  [[nodiscard]] double typical_seconds() const;
  /// Whether a position costs so much that it pays to share out and to journal single searches.
  [[nodiscard]] bool is_slow() const { return uses_engine() || limit.amount >= 4; }
};

}  // namespace banyan
