#include "banyan/chess/packed.hpp"

#include "banyan/chess/key.hpp"
#include "banyan/chess/material.hpp"
#include "banyan/chess/packed_key.hpp"
#include "chess/games.hpp"

namespace banyan::test {
namespace {

// The worked cases of docs/format-positions.md. Stored trees depend on them.
TEST(Packed, BytesAndKeysAreFrozen) {
  EXPECT_THAT(pack(Position::start()).words,
              testing::ElementsAre(0xffff00000000ffff, 0x0000000061254216, 0xe9adca9e88888888));
  EXPECT_EQ(key_of(Position::start()), 0x2d03a14ca1801c78);
  const Position position = fen("4k2r/8/8/8/3pP3/8/8/4K3 b k e3");
  EXPECT_THAT(pack(position).words, testing::ElementsAre(0x9000000018000010, 0xef785, 0));
  EXPECT_EQ(key_of(position), 0x7e8bf13aad114ca5);
}

TEST(Packed, RoundTrips) {
  for_each_random_position(200, [](const Position& position) {
    const Position unpacked = unpack(pack(position));
    EXPECT_EQ(unpacked, position);
    EXPECT_EQ(key_of_packed(pack(position)), key_of(position));
    EXPECT_EQ(material_of_packed(pack(position)), material_signature(position));
    EXPECT_EQ(unpacked.board().on_square, position.board().on_square);
    EXPECT_EQ(unpacked.checkers(), position.checkers());
    EXPECT_EQ(unpack_checked(pack(position)), position);
  });
}

TEST(Packed, DamagedBytesAreRefusedOrAnotherLegalPosition) {
  EXPECT_FALSE(unpack_checked({}));
  EXPECT_FALSE(unpack_checked({{kEverySquare, kEverySquare, kEverySquare}}));
  for_each_random_position(10, [](const Position& position) {
    for (int bit = 0; bit < 192; ++bit) {
      PackedPosition damaged = pack(position);
      damaged.words[bit / 64] ^= std::uint64_t{1} << bit % 64;
      if (const auto other = unpack_checked(damaged)) {
        EXPECT_NE(*other, position);
        EXPECT_EQ(pack(fen(to_fen(*other, true))), damaged);
      }
    }
  });
}

TEST(Key, FollowsEveryMove) {
  for_each_random_position(100, [](const Position& position) {
    for (const Move move : legal_moves(position)) {
      EXPECT_EQ(key_after(position, key_of(position), move), key_of(position.after(move)));
    }
  });
}

TEST(Key, SeesTheSideToMoveButNoRights) {
  const Key key = key_of(fen("4k2r/8/8/8/3pP3/8/8/4K3 b k e3"));
  EXPECT_EQ(key, key_of(fen("4k2r/8/8/8/3pP3/8/8/4K3 b - -")));
  EXPECT_NE(key, key_of(fen("4k2r/8/8/8/3pP3/8/8/4K3 w - -")));
}

}  // namespace
}  // namespace banyan::test
