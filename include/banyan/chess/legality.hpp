#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "banyan/chess/board.hpp"

namespace banyan {

struct Illegality {
  std::string cause;
  std::string_view remedy;
};

/// Why `board`, whose `castling_rooks` must be rooks, cannot be a Position, if it cannot.
/// Material is held to what promotions can give, which keeps the number of legal moves within a
/// byte, here and in every later position.
[[nodiscard]] std::optional<Illegality> find_illegality(const Board& board);

/// Whether a pawn of the side not to move may just have stepped over `passed`.
[[nodiscard]] bool follows_double_push(const Board& board, Square passed);

[[nodiscard]] constexpr std::string_view color_name(Color color) {
  return color == kWhite ? "White" : "Black";
}

}  // namespace banyan
