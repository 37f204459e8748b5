#include "banyan/chess/key.hpp"

namespace banyan::detail {
namespace {

constexpr Key splitmix64(std::uint64_t& state) {
  Key bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

/// The seed and the order of the draws are part of the disk format.
constexpr KeyTable make_keys() {
  KeyTable keys{};
  std::uint64_t state = 0;
  for (const Color color : {kWhite, kBlack}) {
    for (const PieceType type : {kPawn, kKnight, kBishop, kRook, kQueen, kKing}) {
      for (Key& key : keys.of_piece[make_piece(color, type)]) key = splitmix64(state);
    }
  }
  keys.black_to_move = splitmix64(state);
  return keys;
}

}  // namespace

constinit const KeyTable kKeys = make_keys();

}  // namespace banyan::detail
