#include "banyan/chess/notation.hpp"

#include "banyan/chess/fen.hpp"
#include "banyan/chess/movegen.hpp"
#include "text.hpp"

namespace banyan {
namespace {

/// As much of the origin as tells `move` from others of the same type to the same square.
std::string disambiguation(const Position& position, Move move) {
  const Square from = move.from();
  const Bitboard twins =
      position.pieces(position.side_to_move(), position.type_at(from)) ^ square_bit(from);
  Bitboard rivals = 0;
  for (const Move rival : legal_moves_between(position, twins, square_bit(move.to()))) {
    rivals |= square_bit(rival.from());
  }
  if (rivals == 0) return {};
  std::string name = square_name(from);
  if ((rivals & file_bits(file_of(from))) == 0) return {name[0]};
  if ((rivals & rank_bits(rank_of(from))) == 0) return {name[1]};
  return name;
}

std::string san_without_check(const Position& position, Move move) {
  if (move.is_castling()) return move.to() > move.from() ? "O-O" : "O-O-O";
  const PieceType type = position.type_at(move.from());
  std::string san;
  if (type != kPawn) {
    san = kPieceLetters[type] + disambiguation(position, move);
  } else if (position.is_capture(move)) {
    san += square_name(move.from())[0];
  }
  if (position.is_capture(move)) san += 'x';
  san += square_name(move.to());
  if (move.is_promotion()) san += {'=', kPieceLetters[move.promotion()]};
  return san;
}

}  // namespace

std::string to_uci(Move move, bool chess960) {
  const Square to = move.is_castling() && !chess960 ? move.castled_king() : move.to();
  std::string uci = square_name(move.from()) + square_name(to);
  if (move.is_promotion()) uci += text::lower(kPieceLetters[move.promotion()]);
  return uci;
}

std::string to_san(const Position& position, Move move) {
  std::string san = san_without_check(position, move);
  const Position next = position.after(move);
  if (next.in_check()) san += has_legal_move(next) ? '+' : '#';
  return san;
}

std::string line_to_san(const Position& position, std::span<const Move> line, int first_ply) {
  // Count from a move of White's, also where it was Black who began.
  int ply = first_ply + (first_ply % 2 != position.side_to_move() ? 1 : 0);
  Position now = position;
  std::string san;
  for (const Move move : line) {
    const bool white = now.side_to_move() == kWhite;
    const bool first = san.empty();
    if (!first) san += ' ';
    if (white || first) san += std::to_string(ply / 2 + 1) + (white ? "." : "...");
    san += to_san(now, move);
    now = now.after(move);
    ++ply;
  }
  return san;
}

std::string diagram(const Position& position) {
  std::string rows;
  for (int rank = 7; rank >= 0; --rank) {
    rows += {static_cast<char>('1' + rank), ' '};
    for (int file = 0; file < 8; ++file) {
      const Piece piece = position.piece_at(make_square(file, rank));
      rows += {' ', piece == kNoPiece ? '.' : piece_letter(piece)};
    }
    rows += '\n';
  }
  return rows + "   a b c d e f g h\n";
}

}  // namespace banyan
