#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "banyan/chess/position.hpp"

namespace banyan {

enum class GameResult : std::uint8_t { kUnknown, kWhiteWins, kDraw, kBlackWins };

/// "1-0", "1/2-1/2", "0-1" or "*", and the ways that people type them.
[[nodiscard]] std::optional<GameResult> parse_result(std::string_view word);
[[nodiscard]] std::string_view result_text(GameResult result);

[[nodiscard]] bool equal_ignoring_case(std::string_view a, std::string_view b);
/// Whether a castling right has its king or rook where standard chess has none.
[[nodiscard]] bool has_chess960_castling(const Position& position);
/// The en-passant square that a FEN or EPD line spells out, usable or not; else kNoSquare.
[[nodiscard]] Square written_en_passant(std::string_view fen);

/// A game's tag pairs, unescaped, in their order. They share one buffer, for the reader's speed.
class Tags {
 public:
  void add(std::string_view name, std::string_view value);
  void clear() {
    text_.clear();
    spans_.clear();
  }
  [[nodiscard]] std::size_t size() const { return spans_.size(); }
  /// A name and its value.
  [[nodiscard]] std::pair<std::string_view, std::string_view> at(std::size_t index) const;
  /// The name's letter case does not matter.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const;
  /// Empty if there is no such tag.
  [[nodiscard]] std::string_view operator[](std::string_view name) const {
    return find(name).value_or("");
  }

 private:
  struct Span {
    std::uint32_t start, name_size, value_size;
  };
  std::string text_;
  std::vector<Span> spans_;
};

/// The `parent` of a game's first moves.
inline constexpr int kGameStart = -1;

/// `before` with the other side to move. The side to move must not be in check.
[[nodiscard]] Position after_null_move(const Position& before);

struct GameMove {
  GameMove(const Position& before, Move played)
      : after{played == Move{} ? after_null_move(before) : before.after(played)}, move{played} {}

  void add_nag(int nag);

  Position after;
  Move move;  ///< `Move{}` is a null move.
  bool in_main_line = false;
  int parent = kGameStart;             ///< The index of the move before.
  int ply = 1;                         ///< From the game's start.
  std::array<std::uint8_t, 4> nags{};  ///< Ended by 0. 1 is "!", 2 "?", 4 "??", and so on.
  std::string comment;
};

/// A game with its variations. A move comes after its parent, and of moves that share a parent the
/// first continues the line.
struct Game {
  /// Returns the new move's index. `move` must be legal after `parent`.
  int add(int parent, Move move) {
    const int ply = parent == kGameStart ? 1 : moves[parent].ply + 1;
    const int index = static_cast<int>(moves.size());
    GameMove& added = moves.emplace_back(position_after(parent), move);
    added.parent = parent;
    added.ply = ply;
    added.in_main_line = parent == main_line_end;
    if (added.in_main_line) main_line_end = index;
    return index;
  }
  [[nodiscard]] const Position& position_after(int index) const {
    return index == kGameStart ? start : moves[index].after;
  }
  [[nodiscard]] int main_line_plies() const {
    return main_line_end == kGameStart ? 0 : moves[main_line_end].ply;
  }
  /// Back to a new game, but keeps its memory.
  void clear();

  Tags tags;
  Position start;
  Square start_en_passant = kNoSquare;  ///< As written, even if no pawn may take.
  int first_move_number = 1;
  bool chess960 = false;
  GameResult result = GameResult::kUnknown;
  std::string comment;  ///< Before the first move.
  std::vector<GameMove> moves;
  int main_line_end = kGameStart;
};

}  // namespace banyan
