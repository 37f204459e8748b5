#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "banyan/chess/position.hpp"

namespace banyan {

/// Castling is "e1g1", or with `chess960` the king taking its rook.
[[nodiscard]] std::string to_uci(Move move, bool chess960);
/// `move` must be legal.
[[nodiscard]] std::string to_san(const Position& position, Move move);
/// "1.e4 c5 2.Nf3", or "1...c5 2.Nf3". `first_ply` counts the moves played before `position`.
[[nodiscard]] std::string line_to_san(const Position& position, std::span<const Move> line,
                                      int first_ply = 0);
/// The board as nine lines of text, with coordinates and White at the bottom.
[[nodiscard]] std::string diagram(const Position& position);

struct MoveMatch {
  enum Status : std::uint8_t { kFound, kUnreadable, kIllegal, kAmbiguous };

  Status status;
  Move move{};  ///< If found.

  explicit operator bool() const { return status == kFound; }
};

/// Reads one move in SAN, long algebraic or UCI, as people type it: "0-0", "e8Q", "Ng1-f3!?",
/// "ed6 e.p.", "nf3". Capture and check marks are ignored. Allocates nothing.
[[nodiscard]] MoveMatch match_move(const Position& position, std::string_view text,
                                   bool chess960) noexcept;
/// The same, but throws an Error that says whether `text` is unreadable, illegal or ambiguous.
[[nodiscard]] Move parse_move(const Position& position, std::string_view text, bool chess960);
/// Reads a line of moves. Move numbers, commas, annotations, {comments}, (variations) and a final
/// result are passed over.
[[nodiscard]] std::vector<Move> parse_moves(const Position& position, std::string_view line,
                                            bool chess960);

}  // namespace banyan
