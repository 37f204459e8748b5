#include <fmt/format.h>

#include <sstream>

#include "banyan/chess/epd.hpp"
#include "chess/games.hpp"

namespace banyan::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Position> read_file(const std::string& content) {
  std::istringstream in{content};
  std::vector<Position> positions;
  for_each_epd(in, "roots.epd", false, [&](const Epd& epd) { positions.push_back(epd.position); });
  return positions;
}

TEST(Fen, RoundTrips) {
  EXPECT_EQ(to_fen(Position::start(), false), kStartFen);
  EXPECT_EQ(to_fen(fen(kEveryKindFen), false), kEveryKindFen);
  for_each_random_position(
      100, [](const Position& position) { EXPECT_EQ(fen(to_fen(position, true)), position); });
}

TEST(Fen, ReadsWhatPeoplePaste) {
  const std::string men = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";
  for (const std::string& text :
       {men + " w KQkq", men + "\tW  qkQK - 12 40\r\n", men + "/ w HAha -",
        "\"" + men + " w KQkq e6\"", men + "\u00a0w KQkq – 0"}) {
    EXPECT_EQ(parse_fen(text, false), Position::start()) << text;
  }
}

TEST(Fen, DropsAnEnPassantSquareThatNoPawnCanUse) {
  for (const char* text : {"4k3/8/8/8/4P3/8/8/4K3 b - e3", "4k3/8/8/8/3p4/8/8/4K3 b - e3",
                           "4k3/8/8/8/3pP3/4N3/8/4K3 b - e3", "8/8/8/8/k2pP2R/8/8/4K3 b - e3"}) {
    EXPECT_EQ(fen(text).en_passant(), kNoSquare) << text;
  }
}

TEST(Fen, NamesAnInnerRookByItsFile) {
  EXPECT_EQ(to_fen(fen("rr2k2r/8/8/8/8/8/8/R3K1RR w GAhb -"), true),
            "rr2k2r/8/8/8/8/8/8/R3K1RR w GQkb - 0 1");
}

TEST(Fen, NamesEachFault) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "needs 8 ranks, and has 0"},
      {"4k3/8/8/8/8/8/4K3 w", "needs 8 ranks, and has 7"},
      {"4k3/8/8/8/8/8/8/4K4 w", "rank 1 has 9 squares"},
      {"4k3/7/8/8/8/8/8/4K3 w", "rank 7 has 7 squares"},
      {"4k3/8/8/3x4/8/8/8/4K3 w", "\"x\" on rank 5 is not a piece"},
      {"4k3/8/8/8/8/8/8/4K3", "side to move is missing"},
      {"4k3/8/8/8/8/8/8/4K3 x", "not w or b"},
      {"8/8/8/8/8/8/8/4K3 w kq", "Black has 0 kings"},
      {"4k3/8/8/8/8/8/8/K3K3 w", "White has 2 kings"},
      {"4k3/8/8/8/8/N7/PPPPPPPP/RNBQKBNR w", "White has 17 men"},
      {"4k3/pppppppp/p7/8/8/8/8/4K3 w", "Black has 9 pawns"},
      {"4k3/8/8/8/8/8/PPPPPPP1/QQQ1K3 w", "more promoted pieces (2) than missing pawns (1)"},
      {"P3k3/8/8/8/8/8/8/4K3 w", "a pawn stands on a8"},
      {"4k3/8/8/8/8/8/8/4K2p w", "a pawn stands on h1"},
      {"4k3/8/8/8/8/8/4R3/4K3 w", "Black is in check, but it is White's move"},
      {"8/8/8/8/8/8/4k3/4K3 w", "kings do not touch"},
      {"4k3/8/3N1N2/8/8/8/4R3/4K3 b", "in check from 3 men"},
      {"4k3/8/8/8/8/8/8/R3K3 w K", "right \"K\" has no rook"},
      {"4k3/8/8/8/8/8/4K3/R7 w Q", "needs the king on its back rank"},
      {"4k3/8/8/8/8/8/8/R3K3 w Z", "none of KQkq"},
      {"4k3/8/8/8/8/8/8/R4K2 w Q", "--chess960"},
      {"4k3/8/8/8/8/8/8/1R2K3 w B", "--chess960"},
      {"4k3/8/8/8/8/8/8/4K3 w - e4", "not an en-passant square"},
      {"4k3/8/8/8/8/8/8/4K3 w - - x 1", "move counters"},
      {"4k3/8/8/8/8/8/8/4K3 w - - 0 1 2", "move counters"}};
  for (const auto& fault : cases) {
    EXPECT_THAT(refusal([&] { return parse_fen(fault.first, false); }), HasSubstr(fault.second));
  }
  EXPECT_THAT(refusal([] { return fen("4k3/8/8/8/8/8/8/RR2K3 w AB"); }),
              HasSubstr("two castling rights on one side"));
}

TEST(Epd, ReadsOperations) {
  const Epd epd =
      parse_epd(R"(4k3/8/8/8/8/8/8/R3K3 w Q - bm Ra7 Ra8+; id "a; \"b\"";D1 16)", false);
  EXPECT_EQ(epd.position, fen("4k3/8/8/8/8/8/8/R3K3 w Q -"));
  EXPECT_THAT(epd.operations.at("bm"), ElementsAre("Ra7", "Ra8+"));
  EXPECT_EQ(epd.operand("id"), "a; \"b\"");
  EXPECT_EQ(epd.operand("D1"), "16");
  EXPECT_EQ(epd.operand("am"), "");
}

TEST(Epd, ReadsFilesAsPeopleSaveThem) {
  const std::string_view ending = "4k3/8/8/8/8/8/8/R3K3 b Q -";
  for (const char* layout : {"{}\n{}", "\ufeff{}\r\n\r\n{}\r\n", "{}\r{}\r",
                             "# Roots\n  {} # start\n \t\n{};\n", "\"{}\",start\n,\n{},ending\n"}) {
    EXPECT_THAT(read_file(fmt::format(fmt::runtime(layout), kStartFen, ending)),
                ElementsAre(Position::start(), fen(ending)))
        << layout;
  }
}

TEST(Epd, ErrorsNameTheFileAndTheLine) {
  const std::string good = std::string{kStartFen} + "\r\n\r\n";
  const std::pair<std::string, const char*> cases[] = {
      {"8/8/8/8/8/8/8/4K3 w - -", "Black has 0 kings"},
      {"My openings", "remarks with #"},
      {std::string{kStartFen} + " " + std::string{kStartFen}, "a second position"},
      {std::string{"r\0n\0", 4}, "UTF-8"},
      {std::string(100'000, '8'), "longer than"}};
  for (const auto& fault : cases) {
    EXPECT_THAT(
        refusal([&] { return read_file(good + fault.first); }),
        testing::AllOf(testing::StartsWith("roots.epd: line 3: "), HasSubstr(fault.second)));
  }
}

}  // namespace
}  // namespace banyan::test
