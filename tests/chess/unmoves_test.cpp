#include "banyan/chess/unmoves.hpp"

#include <algorithm>
#include <set>

#include "banyan/chess/legality.hpp"
#include "chess/games.hpp"

namespace banyan::test {
namespace {

std::vector<Key> parent_keys(const Position& child, PieceTypeSet uncapturable = kAllButKing,
                             bool chess960 = true) {
  std::vector<Key> keys;
  for_each_parent_key(
      child, key_of(child), uncapturable, [&](Key key) { keys.push_back(key); }, chess960);
  return keys;
}

/// Finds legal parents without the code under test: it edits the board in every way that a move
/// could be undone, whatever the men's gaits, and lets the forward rules judge.
class ParentSearch {
 public:
  explicit ParentSearch(const Position& child) : child_{child}, us_{~child.side_to_move()} {
    for (const Square to : Squares{child.pieces(us_)}) {
      for (const Square from : Squares{~child.occupied()}) {
        undo_step(child.piece_at(to), from, to);
        if (rank_of(to) == relative_rank(us_, 7)) undo_step(make_piece(us_, kPawn), from, to);
      }
    }
    for (const Square rook : Squares{child.pieces(us_, kRook) & rank_bits(us_, 0)}) {
      undo_castling(rook);
    }
  }

  std::set<Key> keys;

 private:
  [[nodiscard]] Board without(Square square) const {
    Board board = child_.board();
    board.take(square);
    board.castling_rooks &= ~square_bit(square);
    board.side_to_move = us_;
    board.en_passant = kNoSquare;
    return board;
  }

  void undo_step(Piece mover, Square from, Square to) {
    Board board = without(to);
    board.put(mover, from);
    judge(board);
    for (const PieceType victim : {kPawn, kKnight, kBishop, kRook, kQueen}) {
      board.put(make_piece(~us_, victim), to);
      judge(board);
      board.take(to);
    }
    if (rank_of(to) == relative_rank(us_, 5) && board.on_square[to ^ 8] == kNoPiece) {
      board.put(make_piece(~us_, kPawn), to ^ 8);
      board.en_passant = to;
      judge(board);
    }
  }

  void undo_castling(Square rook) {
    Board bare = without(rook);
    const Piece king = bare.take(child_.king(us_));
    const Bitboard empty = rank_bits(us_, 0) & ~(bare.by_color[kWhite] | bare.by_color[kBlack]);
    for (const Square king_from : Squares{empty}) {
      for (const Square rook_from : Squares{empty ^ square_bit(king_from)}) {
        Board board = bare;
        board.put(king, king_from);
        board.put(make_piece(us_, kRook), rook_from);
        board.castling_rooks |= square_bit(rook_from);
        judge(board);
      }
    }
  }

  void judge(const Board& board) {
    if (find_illegality(board)) return;
    const Position parent{board};
    if (index_of_move_to(parent, child_)) keys.insert(key_of(parent));
  }

  Position child_;
  Color us_;
};

TEST(Unmoves, UndoEveryMoveExactlyOnce) {
  for_each_random_position(100, [](const Position& parent) {
    const MoveList moves = legal_moves(parent);
    for (std::size_t index = 0; index < moves.size(); ++index) {
      const Move move = moves[index];
      const Position child = parent.after(move);
      const bool takes = parent.is_capture(move) && !move.is_promotion();
      const PieceTypeSet needed = takes ? type_bit(parent.captured_by(move)) : 0;
      EXPECT_EQ(std::ranges::count(parent_keys(child, needed), key_of(parent)), 1)
          << to_san(parent, move);
      EXPECT_EQ(index_of_move_to(parent, child), static_cast<int>(index));
    }
  });
}

TEST(Unmoves, AreEveryLegalParentAndLittleElse) {
  std::size_t named = 0;
  std::size_t legal = 0;
  int seen = 0;
  for_each_random_position(100, [&](const Position& child) {
    if (++seen % 16 != 0 && !child.in_check() && child.en_passant() == kNoSquare) return;
    std::vector<Key> keys = parent_keys(child);
    std::ranges::sort(keys);
    const std::set<Key> expected = ParentSearch{child}.keys;
    EXPECT_TRUE(std::ranges::includes(keys, expected));
    EXPECT_EQ(std::ranges::adjacent_find(keys), keys.end());
    named += keys.size();
    legal += expected.size();
  });
  EXPECT_GT(legal, named * 9 / 10);
}

TEST(Unmoves, LeaveOutWhatTheRightsForbid) {
  EXPECT_THAT(parent_keys(position_after("e4 a6 e5 d5")),
              testing::ElementsAre(key_of(position_after("e4 a6 e5"))));
  EXPECT_THAT(parent_keys(fen("4k3/8/8/8/8/8/8/R3K2R b KQ -")), testing::IsEmpty());
}

TEST(Unmoves, RestoreOnlyTheTypesAskedFor) {
  const Position child = fen("7k/8/8/8/8/8/8/K7 b");
  EXPECT_EQ(parent_keys(child, 0).size(), 3);
  EXPECT_EQ(parent_keys(child, type_bit(kRook) | type_bit(kKnight)).size(), 9);
}

TEST(Unmoves, UncastleToStandardSquaresAloneOnRequest) {
  const Position parent = fen("4k3/8/8/8/8/8/8/R3K2R w KQ -");
  for (const char* move : {"O-O", "O-O-O"}) {
    const Position child = position_after(move, parent);
    EXPECT_THAT(parent_keys(child, 0, false), testing::Contains(key_of(parent)));
    EXPECT_LT(parent_keys(child, 0, false).size(), parent_keys(child, 0, true).size());
  }
}

TEST(Unmoves, AMoveMustReachTheSameRights) {
  const Position parent = fen("4k3/8/8/8/8/8/P7/4K2R w K -");
  EXPECT_EQ(index_of_move_to(parent, fen("4k3/8/8/8/8/P7/8/4K2R b K -")), 0);
  EXPECT_EQ(index_of_move_to(parent, fen("4k3/8/8/8/8/P7/8/4K2R b - -")), std::nullopt);
  EXPECT_EQ(index_of_move_to(parent, parent), std::nullopt);
}

TEST(Material, ACaptureTakesOneUnitFromTheSignature) {
  EXPECT_EQ(material_signature(Position::start()), 0x12228'12228);
  EXPECT_EQ(material_signature(position_after("e4 d5 exd5")) + material_unit(kBlack, kPawn),
            material_signature(Position::start()));
}

}  // namespace
}  // namespace banyan::test
