#include "ctg_format.hpp"

#include <algorithm>
#include <cctype>

#include "banyan/chess/legality.hpp"
#include "banyan/chess/movegen.hpp"
#include "ctg_tables.hpp"
#include "scratch_files.hpp"

namespace banyan::ctg {
namespace {

constexpr int kHasEnPassant = 0x20;
constexpr int kHasCastling = 0x40;
constexpr std::array<Square, 4> kRookOfRight{0, 7, 56, 63};  // By the right's bit.

struct Bits {
  unsigned value;
  int size;
};
/// By PieceType, for White. Black's end in 1.
constexpr std::array<Bits, 6> kManBits{
    {{0b110, 3}, {0b10010, 5}, {0b10100, 5}, {0b10110, 5}, {0b100010, 6}, {0b100000, 6}}};

/// What normalising does to a square, by XOR.
int symmetry_of(const Position& position) {
  const Color us = position.side_to_move();
  const bool mirror = position.castling_rooks() == 0 && file_of(position.king(us)) < kFileE;
  return (us == kBlack ? 56 : 0) | (mirror ? 7 : 0);
}

/// Keys list the squares file by file. This maps a square to its place there, and back.
constexpr int transposed(int square) { return (square & 7) << 3 | square >> 3; }

Bitboard in_key_order(Bitboard squares, int symmetry) {
  Bitboard places = 0;
  for (const Square square : Squares{squares}) places |= square_bit(transposed(square ^ symmetry));
  return places;
}

Square target_of(Move move) { return move.is_castling() ? move.castled_king() : move.to(); }

/// The value of a field that holds at most `most`, where `total` stands for all of it.
std::uint64_t shrunk(std::uint64_t value, std::uint64_t total, std::uint64_t most) {
  return total <= most ? value : static_cast<std::uint64_t>(__uint128_t{value} * most / total);
}

}  // namespace

std::uint32_t Key::hash() const {
  std::uint32_t sum = 0;
  unsigned state = 0;
  for (const unsigned char byte : view()) {
    for (const int nibble : {byte & 15, byte >> 4}) {
      state = (state + 61 - 4 * nibble) % 64;
      sum += kHashWords[state];
    }
  }
  return sum;
}

Key key_of(const BookPosition& place) {
  const Position& position = place.position;
  const int symmetry = symmetry_of(position);
  Key key;
  const auto put = [&](int at, Bits bits) {
    const unsigned window = bits.value << (16 - at % 8 - bits.size);
    key.bytes[at / 8] = static_cast<char>(key.bytes[at / 8] | window >> 8);
    key.bytes[at / 8 + 1] = static_cast<char>(window);
  };
  int beyond_squares = 8;  // An empty square takes one bit.
  for (const int index : Squares{in_key_order(position.occupied(), symmetry)}) {
    const Piece piece = position.piece_at(transposed(index) ^ symmetry);
    const Bits bits = kManBits[type_of(piece)];
    put(index + beyond_squares,
        {bits.value | (color_of(piece) ^ position.side_to_move()), bits.size});
    beyond_squares += bits.size - 1;
  }

  Bits tail{0, 0};
  int flags = 0;
  if (place.en_passant != kNoSquare) {
    flags |= kHasEnPassant;
    tail = {static_cast<unsigned>(file_of(place.en_passant ^ symmetry)), 3};
  }
  if (position.castling_rooks() != 0) {
    flags |= kHasCastling;
    tail = {tail.value << 4, tail.size + 4};
    for (int right = 0; right < 4; ++right) {
      tail.value |= unsigned{contains(position.castling_rooks(), kRookOfRight[right] ^ symmetry)}
                    << right;
    }
  }
  const int size = (64 + beyond_squares + std::max(tail.size, 1) + 7) / 8;
  key.bytes[size - 1] = static_cast<char>(key.bytes[size - 1] | tail.value);
  key.bytes[0] = static_cast<char>(flags | size);
  return key;
}

std::optional<BookPosition> position_of(std::string_view key) {
  Board board;
  std::size_t at = 8;
  for (int index = 0; index < 64; ++index) {
    if (at / 8 >= key.size()) return std::nullopt;
    const int available = at / 8 + 1 < key.size() ? 2 : 1;
    const auto window =
        big_endian(&key[at / 8], available) << (16 - 8 * available + at % 8) & 0xffff;
    const auto* man = std::ranges::find_if(
        kManBits, [&](Bits bits) { return (window >> (16 - bits.size) & ~1U) == bits.value; });
    if (man != kManBits.end()) {
      const auto color = static_cast<Color>(window >> (16 - man->size) & 1);
      board.put(make_piece(color, static_cast<PieceType>(man - kManBits.begin())),
                transposed(index));
    }
    at += man != kManBits.end() ? man->size : 1;
  }
  unsigned tail = static_cast<unsigned char>(key.back());
  if ((key[0] & kHasCastling) != 0) {
    for (int right = 0; right < 4; ++right, tail >>= 1) {
      board.castling_rooks |= Bitboard{tail & 1} << kRookOfRight[right];
    }
  }
  if ((key[0] & kHasEnPassant) != 0) board.en_passant = make_square(static_cast<int>(tail & 7), 5);
  if ((board.castling_rooks & ~board.by_type[kRook]) != 0 || find_illegality(board)) {
    return std::nullopt;
  }
  const BookPosition place{Position{board}, board.en_passant};
  return key_of(place).view() == key ? std::optional{place} : std::nullopt;
}

std::vector<BookPosition> twins_of(const BookPosition& normalised) {
  const Position& position = normalised.position;
  std::vector<BookPosition> twins;
  for (const int symmetry : {0, 56, 7, 63}) {
    if (symmetry % 8 != 0 && position.castling_rooks() != 0) break;
    Board board{.side_to_move = symmetry < 56 ? kWhite : kBlack};
    for (const Square square : Squares{position.occupied()}) {
      const Piece piece = position.piece_at(square);
      const auto color = static_cast<Color>(color_of(piece) ^ board.side_to_move);
      board.put(make_piece(color, type_of(piece)), square ^ symmetry);
    }
    for (const Square rook : Squares{position.castling_rooks()}) {
      board.castling_rooks |= square_bit(rook ^ symmetry);
    }
    if (normalised.en_passant != kNoSquare) board.en_passant = normalised.en_passant ^ symmetry;
    twins.emplace_back(Position{board}, board.en_passant);
  }
  return twins;
}

std::optional<std::uint8_t> code_of(const Position& position, Move move) {
  if (move.is_promotion() && move.promotion() != kQueen) return std::nullopt;
  const int symmetry = symmetry_of(position);
  const PieceType type = position.type_at(move.from());
  const Square from = move.from() ^ symmetry;
  const Square to = target_of(move) ^ symmetry;
  const Bitboard men = in_key_order(position.pieces(position.side_to_move(), type), symmetry);
  const int nth = 1 + std::popcount(men & (square_bit(transposed(from)) - 1));
  const int meaning = type << 12 | nth << 8 | ((file_of(to) - file_of(from)) & 7) << 4 |
                      ((rank_of(to) - rank_of(from)) & 7);
  const auto* found = std::ranges::find(kMoveMeanings, meaning);
  if (found == kMoveMeanings.end()) return std::nullopt;
  return found - kMoveMeanings.begin();
}

std::optional<Move> move_of(const Position& position, std::uint8_t code) {
  const int meaning = kMoveMeanings[code];
  const int symmetry = symmetry_of(position);
  const auto type = static_cast<PieceType>(meaning >> 12);
  Bitboard men = in_key_order(position.pieces(position.side_to_move(), type), symmetry);
  for (int nth = meaning >> 8 & 15; nth > 1; --nth) men &= men - 1;
  if (meaning == 0 || men == 0) return std::nullopt;
  const Square from = transposed(first_square(men));
  const Square to =
      make_square((file_of(from) + (meaning >> 4)) & 7, (rank_of(from) + meaning) & 7) ^ symmetry;
  for (const Move move : legal_moves_between(position, square_bit(from ^ symmetry),
                                             square_bit(to) | position.castling_rooks())) {
    if (target_of(move) == to && (!move.is_promotion() || move.promotion() == kQueen)) return move;
  }
  return std::nullopt;
}

Statistics Statistics::read(std::string_view bytes) {
  const auto take = [&](int size) {
    const std::uint64_t value = big_endian(bytes.data(), size);
    bytes.remove_prefix(size);
    return value;
  };
  const auto byte = [&] { return static_cast<std::uint8_t>(take(1)); };
  return {take(3), take(3), take(3), take(3), take(4), {take(3), take(4)}, {take(3), take(4)},
          byte(),  byte(),  byte()};
}

void Statistics::append_to(std::string& out) const {
  for (const std::uint64_t count : {games, wins, losses, draws}) append_big_endian(out, count, 3);
  append_big_endian(out, tenths, 4);
  for (const Ratings& ratings : {own, opponent}) {
    append_big_endian(out, ratings.count, 3);
    append_big_endian(out, ratings.sum, 4);
  }
  for (const std::uint8_t byte : {marks, weight, evaluation}) out += static_cast<char>(byte);
}

void Statistics::add(const Statistics& other) {
  games += other.games;
  wins += other.wins;
  losses += other.losses;
  draws += other.draws;
  tenths += other.tenths;
  own = {own.count + other.own.count, own.sum + other.own.sum};
  opponent = {opponent.count + other.opponent.count, opponent.sum + other.opponent.sum};
}

bool Statistics::fit() {
  constexpr std::uint64_t kMost24 = 0xffffff;
  constexpr std::uint64_t kMost32 = 0xffffffff;
  const std::uint64_t total = games;
  bool scaled = total > kMost24;
  for (std::uint64_t* count : {&games, &wins, &losses, &draws, &tenths}) {
    *count = shrunk(*count, total, kMost24);
  }
  for (Ratings* ratings : {&own, &opponent}) {
    const std::uint64_t count = std::min(shrunk(ratings->count, ratings->sum, kMost32), kMost24);
    scaled |= count != ratings->count;
    *ratings = {count, shrunk(ratings->sum, ratings->count, count)};
  }
  return scaled;
}

Path companion(const Path& ctg, std::string extension) {
  if (ctg.extension() == ".CTG") {
    for (char& letter : extension) letter = static_cast<char>(std::toupper(letter));
  }
  return Path{ctg}.replace_extension(extension);
}

}  // namespace banyan::ctg
