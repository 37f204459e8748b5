#pragma once

#include <optional>
#include <string>
#include <vector>

#include "banyan/chess/position.hpp"
#include "banyan/tree/leaf.hpp"
#include "banyan/tree/scoring.hpp"

namespace banyan {

/// For the side to move. The fifty-move rule makes draws of a blessed loss and a cursed win.
enum class Wdl { kLoss, kBlessedLoss, kDraw, kCursedWin, kWin };

[[nodiscard]] Leaf table_leaf(Wdl result, bool cursed_wins);

/// Throws if this build lacks the library that reads tables.
void require_fathom();

/// The tables of results in `directories`, which have ':' between them, sorted. Throws if there is
/// none, or if a table of either kind is cut short or is not a table.
[[nodiscard]] std::vector<TableFile> list_tables(const std::string& directories);
/// Throws, naming a file, unless the directories hold just the files of the set, unchanged.
void require_same_tables(const TableSet& tables);

/// Syzygy tables, through Fathom. Thread-safe. A probe gives nothing where there are castling
/// rights, or where a table is missing, be it only one that a capture leads to.
class Tablebases {
 public:
  /// Checks the files first. Fathom can load only once, so other directories are then refused.
  [[nodiscard]] static const Tablebases& open(const std::string& directories);

  [[nodiscard]] int most_men() const { return most_men_; }
  /// With a fresh fifty-move clock.
  [[nodiscard]] std::optional<Wdl> probe(const Position& position) const;

  struct RatedMove {
    Move move;
    Wdl result;  ///< For the player who makes it, given the clock.
    int dtz;     ///< Plies to the next capture, pawn move or mate, this one included; 0 in a draw.
  };
  /// Every legal move, after `clock` plies without a capture or pawn move; or none. This needs the
  /// .rtbz files too.
  [[nodiscard]] std::vector<RatedMove> rate_moves(const Position& position, int clock) const;

 private:
  explicit Tablebases(std::string directories);
  [[nodiscard]] bool may_hold(const Position& position) const;

  std::string directories_;
  int most_men_ = 0;
};

}  // namespace banyan
