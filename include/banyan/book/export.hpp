#pragma once

#include <optional>
#include <vector>

#include "banyan/book/build.hpp"
#include "banyan/store/tree_view.hpp"

namespace banyan {

/// Which part of a tree is written.
struct ExportLimits {
  /// Nothing: each of the tree's roots.
  std::optional<BookPosition> root;
  std::vector<Move> lead_in;  ///< From `root`, to where the export begins.
  std::optional<int> plies;
  /// Keeps the moves that lose at most this. Without it: the best ones, and all that are expanded.
  std::optional<int> margin;
  std::optional<Color> side;  ///< Keeps only its best moves.
  /// Writes just the positions at the last ply, if their score is within this of zero.
  std::optional<int> balanced;
};

struct ExportReport {
  std::uint64_t positions = 0;
  std::uint64_t moves = 0;
  Notes notes;
};

/// In the format that the extension names. The file appears whole or not at all.
ExportReport export_tree(const TreeView& tree, const Path& output, const ExportLimits& limits,
                         const BuildOptions& resources);

/// Copies games as PGN, adding scores, and for each move that loses more than the margin its
/// refutation and a better move. Of the limits, the margin and the side say which moves are judged.
ExportReport annotate_games(const TreeView& tree, const Path& games, const Path& output,
                            const ExportLimits& limits, const Warn& warn);

}  // namespace banyan
