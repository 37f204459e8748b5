#pragma once

#include <unordered_map>

#include "banyan/book/export.hpp"
#include "banyan/book/line_graph.hpp"
#include "banyan/store/analysis.hpp"

namespace banyan {

/// Drops the moves that the limits leave out.
void keep_wanted_moves(Analysis& analysis, const ExportLimits& limits);

/// If not, an export is one pass over the files, which remembers nothing.
[[nodiscard]] bool is_limited(const ExportLimits& limits);

/// The expanded positions within some limits, each by its shortest line, the better one of equals.
class TreeWalk {
 public:
  using Index = std::uint32_t;
  struct Stop {
    PackedPosition position;
    Index parent;  ///< Its own index where the walk begins.
    Move move;
    std::uint16_t ply;
  };
  /// Gets a stop's index and its wanted moves.
  using Visitor = std::function<void(Index, const Analysis&)>;

  TreeWalk(const TreeView& tree, const ExportLimits& limits, const Visitor& visit);

  [[nodiscard]] const std::vector<Stop>& stops() const { return stops_; }
  [[nodiscard]] std::optional<Index> find(const Position& position) const;
  /// The wanted moves of a stop.
  [[nodiscard]] Analysis analysis_at(Index index) const;
  /// A game of the moves that lead to a stop.
  [[nodiscard]] Game game_to(Index index) const;

 private:
  void add(const Position& position, Index parent, Move move, int ply);

  const TreeView& tree_;
  const ExportLimits& limits_;
  std::vector<Stop> stops_;
  std::unordered_map<PackedPosition, Index, PackedHash> indices_;
};

/// Where the export begins, if the limits name a root.
[[nodiscard]] BookPosition first_place(const ExportLimits& limits);
/// "1.e4 c5"
[[nodiscard]] std::string main_line_san(const Game& game);

ExportReport export_book(const TreeView& tree, const Path& output, const ExportLimits& limits,
                         const BuildOptions& resources);
ExportReport export_pgn(const TreeView& tree, const Path& output, const ExportLimits& limits);

}  // namespace banyan
