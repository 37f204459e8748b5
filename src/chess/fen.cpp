#include "banyan/chess/fen.hpp"

#include <fmt/format.h>

#include "banyan/base/error.hpp"
#include "banyan/chess/legality.hpp"
#include "text.hpp"

namespace banyan {
namespace {

using text::quote;

constexpr std::string_view kShape =
    "A FEN reads like \"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1\".";

Color color_by_case(char letter) { return letter == text::upper(letter) ? kWhite : kBlack; }
char in_case_of(Color color, char letter) {
  return color == kWhite ? text::upper(letter) : text::lower(letter);
}

void read_rank(std::string_view row, int rank, Board& board) {
  std::size_t file = 0;
  for (const char letter : row) {
    if (text::is_rank(letter)) {
      file += letter - '0';
      continue;
    }
    const std::size_t type = kPieceLetters.find(text::upper(letter));
    if (type == std::string_view::npos) {
      throw bad_input(fmt::format("{} on rank {} is not a piece", quote({&letter, 1}), rank + 1),
                      "Use KQRBNP for White, kqrbnp for Black and 1 to 8 for empty squares.");
    }
    if (file < 8) {
      board.put(make_piece(color_by_case(letter), static_cast<PieceType>(type)),
                make_square(static_cast<int>(file), rank));
    }
    ++file;
  }
  if (file != 8) {
    throw bad_input(fmt::format("rank {} has {} squares, not 8", rank + 1, file), kShape);
  }
}

void read_men(std::string_view field, Board& board) {
  field = text::trimmed(field, "/");
  const auto ranks = field.empty() ? 0 : std::ranges::count(field, '/') + 1;
  if (ranks != 8) throw bad_input(fmt::format("it needs 8 ranks, and has {}", ranks), kShape);
  for (int rank = 7; rank >= 0; --rank) read_rank(text::take_word(field, "/"), rank, board);
}

Color read_side(std::string_view field) {
  if (field == "w" || field == "W") return kWhite;
  if (field == "b" || field == "B") return kBlack;
  if (field.empty()) {
    throw bad_input("the side to move is missing",
                    "Add w or b. On a command line, put the whole FEN in quotes.");
  }
  throw bad_input(fmt::format("the side to move is {}, not w or b", quote(field)), kShape);
}

/// The rook that the letter K or Q stands for, if there is one.
Bitboard outermost_rook(const Board& board, Color color, bool king_side) {
  const Bitboard below_king = board.pieces(color, kKing) - 1;
  const Bitboard rooks = board.pieces(color, kRook) & rank_bits(color, 0);
  if (king_side) return std::bit_floor(rooks & ~below_king);
  return rooks & -rooks & below_king;
}

Bitboard read_castling_right(char letter, const Board& board, bool chess960) {
  const Color color = color_by_case(letter);
  const char name = text::lower(letter);
  const auto refuse = [&](std::string_view why, std::string_view remedy) {
    return bad_input(fmt::format("castling right {} {}", quote({&letter, 1}), why), remedy);
  };
  constexpr std::string_view kCorrectIt = "Correct the castling rights; - means none.";
  if (name != 'k' && name != 'q' && !text::is_file(name)) {
    throw refuse("is none of KQkq, nor a rook's file", kCorrectIt);
  }
  const Bitboard king = board.pieces(color, kKing) & rank_bits(color, 0);
  if (king == 0) throw refuse("needs the king on its back rank", kCorrectIt);
  const Bitboard rook =
      text::is_file(name) ? board.pieces(color, kRook) & rank_bits(color, 0) & file_bits(name - 'a')
                          : outermost_rook(board, color, name == 'k');
  if (rook == 0) throw refuse("has no rook", kCorrectIt);
  const bool standard =
      (king & file_bits(kFileE)) != 0 && (rook & (file_bits(kFileA) | file_bits(kFileH))) != 0;
  if (!standard && !chess960) {
    throw refuse("needs the king on the e-file and the rook in the corner",
                 "Give --chess960 if this is Chess960, or correct the castling rights.");
  }
  return rook;
}

void read_en_passant(std::string_view field, Board& board) {
  if (field.empty() || field == "-") return;
  if (field.size() != 2 || !text::is_file(text::lower(field[0])) ||
      (field[1] != '3' && field[1] != '6')) {
    throw bad_input(fmt::format("{} is not an en-passant square", quote(field)),
                    "Give a square on rank 3 or 6, or - for none.");
  }
  const Square passed = make_square(text::lower(field[0]) - 'a', field[1] - '1');
  if (follows_double_push(board, passed)) board.en_passant = passed;
}

void read_counters(std::string_view rest) {
  for (int counters = 0; !text::trimmed(rest).empty(); ++counters) {
    const std::string_view word = text::take_word(rest);
    if (counters == 2 || !text::is_number(word)) {
      throw bad_input(fmt::format("{} is not one of its two move counters", quote(word)), kShape);
    }
  }
}

void require_legal(const Board& board) {
  if (const auto illegality = find_illegality(board)) {
    throw bad_input(illegality->cause, illegality->remedy);
  }
}

Position read_fields(std::string_view rest, bool chess960) {
  Board board;
  read_men(text::take_word(rest), board);
  board.side_to_move = read_side(text::take_word(rest));
  require_legal(board);  // Before the rights, so that a missing king is reported as that.
  if (const std::string_view rights = text::take_word(rest); rights != "-") {
    for (const char letter : rights) {
      board.castling_rooks |= read_castling_right(letter, board, chess960);
    }
  }
  read_en_passant(text::take_word(rest), board);
  read_counters(rest);
  require_legal(board);
  return Position{board};
}

std::string castling_field(const Board& board, bool chess960) {
  std::string field;
  for (const Color color : {kWhite, kBlack}) {
    for (Bitboard rooks = board.castling_rooks & board.by_color[color]; rooks != 0;) {
      const Bitboard rook = std::bit_floor(rooks);
      rooks ^= rook;
      const bool king_side = rook > board.pieces(color, kKing);
      const bool needs_file = chess960 && rook != outermost_rook(board, color, king_side);
      const char side = king_side ? 'k' : 'q';
      field += in_case_of(color, needs_file ? square_name(first_square(rook))[0] : side);
    }
  }
  return field.empty() ? "-" : field;
}

}  // namespace

Position parse_fen(std::string_view fen, bool chess960) {
  try {
    return read_fields(text::trimmed(text::as_typed(fen), " \t\r\n\"'"), chess960);
  } catch (const Error& error) {
    throw error.at(fmt::format("FEN {}", quote(text::trimmed(fen))));
  }
}

std::string to_fen(const Position& position, bool chess960) {
  std::string fen;
  fen.reserve(90);
  for (int rank = 7; rank >= 0; --rank) {
    for (int file = 0; file < 8; ++file) {
      const Piece piece = position.piece_at(make_square(file, rank));
      if (piece != kNoPiece) {
        fen += piece_letter(piece);
      } else if (file > 0 && text::is_digit(fen.back())) {
        ++fen.back();
      } else {
        fen += '1';
      }
    }
    fen += rank > 0 ? '/' : ' ';
  }
  fen += position.side_to_move() == kWhite ? "w " : "b ";
  fen += castling_field(position.board(), chess960) + ' ';
  fen += position.en_passant() == kNoSquare ? "-" : square_name(position.en_passant());
  fen += " 0 1";
  return fen;
}

std::string square_name(Square square) {
  return {static_cast<char>('a' + file_of(square)), static_cast<char>('1' + rank_of(square))};
}

char piece_letter(Piece piece) {
  return in_case_of(color_of(piece), kPieceLetters[type_of(piece)]);
}

}  // namespace banyan
