#pragma once

#include <type_traits>

#include "banyan/chess/attacks.hpp"
#include "banyan/chess/board.hpp"

namespace banyan {

/// A legal position: men, side to move, castling rights, and the en-passant square if that capture
/// is legal. Rights are kept as rook squares, so Chess960 needs no rules of its own.
class Position {
 public:
  /// The start position.
  Position();
  [[nodiscard]] static Position start() { return {}; }
  /// `board` must be legal (see legality.hpp), but for an unusable en-passant square.
  explicit Position(const Board& board) : board_{board} { settle(); }

  [[nodiscard]] const Board& board() const { return board_; }
  [[nodiscard]] Color side_to_move() const { return board_.side_to_move; }
  [[nodiscard]] Bitboard pieces(Color color) const { return board_.by_color[color]; }
  [[nodiscard]] Bitboard pieces(PieceType type) const { return board_.by_type[type]; }
  [[nodiscard]] Bitboard pieces(Color color, PieceType type) const {
    return board_.pieces(color, type);
  }
  [[nodiscard]] Bitboard occupied() const { return pieces(kWhite) | pieces(kBlack); }
  [[nodiscard]] Bitboard diagonal_sliders() const { return pieces(kBishop) | pieces(kQueen); }
  [[nodiscard]] Bitboard straight_sliders() const { return pieces(kRook) | pieces(kQueen); }
  /// kNoPiece and kNoPieceType on an empty square.
  [[nodiscard]] Piece piece_at(Square square) const { return board_.on_square[square]; }
  [[nodiscard]] PieceType type_at(Square square) const { return type_of(piece_at(square)); }
  [[nodiscard]] Square king(Color color) const { return first_square(pieces(color, kKing)); }
  /// The rooks, of both sides, that may still castle.
  [[nodiscard]] Bitboard castling_rooks() const { return board_.castling_rooks; }
  /// Where a pawn would land by taking en passant, or kNoSquare.
  [[nodiscard]] Square en_passant() const { return board_.en_passant; }
  [[nodiscard]] Bitboard checkers() const { return checkers_; }
  [[nodiscard]] bool in_check() const { return checkers_ != 0; }

  /// The men of both sides that attack `square`, if just `blockers` stand in the sliders' way.
  [[nodiscard]] Bitboard attackers_to(Square square, Bitboard blockers) const {
    return (pawn_attacks(kWhite, square) & pieces(kBlack, kPawn)) |
           (pawn_attacks(kBlack, square) & pieces(kWhite, kPawn)) |
           (king_attacks(square) & pieces(kKing)) | officers_attacking(square, blockers);
  }
  /// The same for knights, bishops, rooks and queens alone.
  [[nodiscard]] [[gnu::always_inline]] Bitboard officers_attacking(Square square,
                                                                   Bitboard blockers) const {
    return (knight_attacks(square) & pieces(kKnight)) |
           (bishop_attacks(square, blockers) & diagonal_sliders()) |
           (rook_attacks(square, blockers) & straight_sliders());
  }
  /// The pawns that may take en passant. There must be an en-passant square.
  [[nodiscard]] Bitboard en_passant_takers() const;

  /// What `move` takes, or kNoPieceType.
  [[nodiscard]] PieceType captured_by(Move move) const {
    if (move.is_en_passant()) return kPawn;
    return move.is_castling() ? kNoPieceType : type_at(move.to());
  }
  [[nodiscard]] bool is_capture(Move move) const { return captured_by(move) != kNoPieceType; }

  /// `move` must be legal.
  [[nodiscard]] Position after(Move move) const {
    Position next = *this;
    next.play(move);
    return next;
  }

  /// Bare kings, one lone minor piece, or only bishops that all stand on one square colour.
  [[nodiscard]] bool insufficient_material() const {
    if ((pieces(kPawn) | straight_sliders()) != 0) return false;
    const Bitboard bishops = pieces(kBishop);
    if (pieces(kKnight) != 0) return !more_than_one(pieces(kKnight) | bishops);
    return (bishops & kDarkSquares) == 0 || (bishops & ~kDarkSquares) == 0;
  }

  bool operator==(const Position& other) const {
    return board_.by_color == other.board_.by_color && board_.by_type == other.board_.by_type &&
           castling_rooks() == other.castling_rooks() && en_passant() == other.en_passant() &&
           side_to_move() == other.side_to_move();
  }

 private:
  void play(Move move) {
    const Color us = side_to_move();
    const Square from = move.from();
    const Square to = move.to();
    const Piece mover = piece_at(from);
    const Bitboard ends = square_bit(from) | square_bit(to);

    board_.castling_rooks &= ~(type_of(mover) == kKing ? ends | rank_bits(us, 0) : ends);
    board_.en_passant = kNoSquare;
    board_.side_to_move = ~us;
    if (move.is_plain()) [[likely]] {
      if (piece_at(to) != kNoPiece) board_.toggle(piece_at(to), square_bit(to));
      board_.toggle(mover, ends);
      board_.on_square[from] = kNoPiece;
      board_.on_square[to] = mover;
      // One test of all three conditions, since together they are rare and so well predicted.
      const Square passed = (from + to) / 2;
      const bool double_push = (type_of(mover) == kPawn) & ((from ^ to) == 16);
      if (double_push & ((pawn_attacks(us, passed) & pieces(~us, kPawn)) != 0)) {
        board_.en_passant = passed;
      }
    } else {
      move_men_specially(move);
    }
    settle();
  }

  /// Derives what follows from the board.
  void settle() {
    const Color us = side_to_move();
    const Square our_king = king(us);
    checkers_ = pieces(~us) & ((pawn_attacks(us, our_king) & pieces(kPawn)) |
                               officers_attacking(our_king, occupied()));
    if (en_passant() != kNoSquare && en_passant_takers() == 0) board_.en_passant = kNoSquare;
  }

  void move_men_specially(Move move);

  Board board_;
  Bitboard checkers_ = 0;
};
static_assert(std::is_trivially_copyable_v<Position>);

}  // namespace banyan
