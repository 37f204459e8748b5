#pragma once

#include <string>
#include <string_view>

#include "banyan/chess/position.hpp"

namespace banyan {

/// Throws an Error that says what is malformed or illegal. The move counters may be absent, and
/// are ignored. Castling rights may be KQkq, X-FEN or Shredder letters; without `chess960` they
/// must be those of standard chess. An en-passant square that no pawn can use is dropped.
[[nodiscard]] Position parse_fen(std::string_view fen, bool chess960);

/// All six fields, with the counters "0 1". Chess960 rights are written as in X-FEN.
[[nodiscard]] std::string to_fen(const Position& position, bool chess960);

/// "e4".
[[nodiscard]] std::string square_name(Square square);
/// Upper case for White, lower case for Black.
[[nodiscard]] char piece_letter(Piece piece);

}  // namespace banyan
