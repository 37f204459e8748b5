#include <algorithm>
#include <fstream>

#include "banyan/chess/epd.hpp"
#include "banyan/chess/perft.hpp"
#include "chess/games.hpp"
#include "support/shared_data.hpp"

namespace banyan::test {
namespace {

std::string in_uci(const MoveList& moves) {
  std::string list;
  for (const Move move : moves) list += to_uci(move, true) + ' ';
  return list.substr(0, list.size() - 1);
}

TEST(Perft, MatchesThePublishedCounts) {
  EXPECT_EQ(perft(Position::start(), 0), 1);
  EXPECT_EQ(perft(Position::start(), 5), 4'865'609);
  EXPECT_EQ(perft(fen("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -"), 4),
            4'085'603);
  EXPECT_EQ(perft(fen("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -"), 6), 11'030'083);
  EXPECT_EQ(perft(fen("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -"), 5),
            15'833'292);
  EXPECT_EQ(perft(fen("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ -"), 4), 2'103'487);
}

TEST(Perft, MatchesThePublishedChess960Counts) {
  EXPECT_EQ(perft(fen("bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf -"), 5),
            8'146'062);
  EXPECT_EQ(perft(fen("2nnrbkr/p1qppppp/8/1ppb4/6PP/3PP3/PPP2P2/BQNNRBKR w HEhe -"), 5),
            16'253'601);
}

class PerftSuite : public testing::TestWithParam<const char*> {};

TEST_P(PerftSuite, MatchesToAQuickDepth) {
  const auto path = shared_data("epd/perft") / GetParam();
  SKIP_WITHOUT(path);
  std::ifstream file{path};
  int checked = 0;
  for_each_epd(file, GetParam(), true, [&](const Epd& epd) {
    bool shallowest = true;
    for (const auto& [opcode, operands] : epd.operations) {
      const std::uint64_t paths = std::stoull(operands.at(0));
      if (paths > (std::exchange(shallowest, false) ? 3'000'000 : 300'000)) break;
      EXPECT_EQ(perft(epd.position, std::stoi(opcode.substr(1))), paths)
          << to_fen(epd.position, true) << " " << opcode;
      ++checked;
    }
  });
  EXPECT_GT(checked, 100);
}

INSTANTIATE_TEST_SUITE_P(Shared, PerftSuite,
                         testing::Values("standard.epd", "chess960.epd", "double-check.epd",
                                         "en-passant.epd", "random-positions.epd"));

// Stored trees depend on these orders.
TEST(MoveOrder, IsFrozen) {
  EXPECT_EQ(in_uci(legal_moves(fen(kEveryKindFen))),
            "c2c3 h2h3 c5c6 e5e6 c2c4 h2h4 c2b3 c2d3 b7b8q b7b8r b7b8b b7b8n "
            "b7a8q b7a8r b7a8b b7a8n b7c8q b7c8r b7c8b b7c8n c5d6 e5d6 "
            "a1b1 a1c1 a1d1 a1a2 a1a3 a1a4 a1a5 a1a6 a1a7 a1a8 h1f1 h1g1 "
            "e1d1 e1f1 e1d2 e1f2 e1a1 e1h1");
  EXPECT_EQ(in_uci(legal_moves(fen("qrb1k2n/pp1p4/8/8/8/8/8/4K3 b - -"))),
            "a7a6 b7b6 d7d6 a7a5 b7b5 d7d5 h8g6 h8f7 e8e7 e8f7 e8d8 e8f8");
  EXPECT_EQ(in_uci(legal_moves(fen("7k/8/8/8/8/8/PPPP3P/Q1RBK2N w - -"))),
            "a2a3 b2b3 c2c3 d2d3 h2h3 a2a4 b2b4 c2c4 d2d4 h2h4 h1f2 h1g3 "
            "d1e2 d1f3 d1g4 d1h5 c1b1 a1b1 e1f1 e1e2 e1f2");
}

TEST(Moves, TheRecordPositionHas218) {
  const Position position = parse_fen("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w", false);
  EXPECT_EQ(legal_moves(position).size(), 218);
}

TEST(Moves, ARookThatShieldsTheKingsTargetCannotCastle) {
  EXPECT_EQ(in_uci(legal_moves(fen("4k3/8/8/8/8/8/8/qRK5 w B -"))), "b1a1 c1d1 c1c2 c1d2");
}

TEST(Moves, EveryGeneratorAgreesWithTheFullList) {
  for_each_random_position(200, [](const Position& position) {
    const MoveList moves = legal_moves(position);
    MoveList dark_to_light;
    for (const Move move : moves) {
      if (contains(kDarkSquares, move.from()) && !contains(kDarkSquares, move.to())) {
        dark_to_light.push_back(move);
      }
      const Position next = position.after(move);
      EXPECT_EQ(has_legal_move(next), count_legal_moves(next) > 0);
    }
    EXPECT_EQ(count_legal_moves(position), moves.size());
    EXPECT_EQ(in_uci(legal_moves_between(position, kDarkSquares, ~kDarkSquares)),
              in_uci(dark_to_light));
  });
}

TEST(Moves, MateAndStalemateHaveNone) {
  EXPECT_FALSE(has_legal_move(position_after("f3 e5 g4 Qh4")));
  EXPECT_FALSE(has_legal_move(fen("7k/5Q2/6K1/8/8/8/8/8 b")));
  EXPECT_FALSE(has_legal_move(fen("7k/5Kp1/8/8/8/2B5/8/1B6 b")));  // The pawn is pinned.
}

TEST(Position, KeepsTheEnPassantSquareOnlyIfTheCaptureIsLegal) {
  EXPECT_EQ(position_after("e4").en_passant(), kNoSquare);
  EXPECT_EQ(square_name(position_after("e4 a6 e5 d5").en_passant()), "d6");
  EXPECT_EQ(position_after("c5", fen("7k/2p5/8/KP5r/8/8/8/8 b")).en_passant(), kNoSquare);
}

TEST(Position, IsEqualOverTranspositionsButNotOverLostRights) {
  EXPECT_EQ(position_after("e4 e6 d4"), position_after("d4 e6 e4"));
  EXPECT_EQ(position_after("Nf3 Nf6 Ng1 Ng8"), Position::start());
  EXPECT_NE(position_after("Nf3 Nf6 Rg1 Ng8 Rh1 Nf6 Ng1 Ng8"), Position::start());
}

TEST(Position, KnowsInsufficientMaterial) {
  for (const char* men : {"8", "N7", "b7", "B1b1B3"}) {
    EXPECT_TRUE(fen(std::string{"7k/8/8/8/8/8/"} + men + "/7K w").insufficient_material()) << men;
  }
  for (const char* men : {"P7", "r7", "Q7", "NN6", "Nn6", "Nb6", "Bb6"}) {
    EXPECT_FALSE(fen(std::string{"7k/8/8/8/8/8/"} + men + "/7K w").insufficient_material()) << men;
  }
}

}  // namespace
}  // namespace banyan::test
