#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "banyan/base/files.hpp"
#include "banyan/book/model.hpp"

namespace banyan::ctg {

inline constexpr std::size_t kPageBytes = 4096;
inline constexpr std::size_t kStatisticsBytes = 33;
inline constexpr int kDeepestSlot = 30;
inline constexpr std::string_view kSignature{"\x00\x20\x10\x00", 4};
inline constexpr std::string_view kBitmapSignature{"\x00\x0c\x00\x01", 4};
inline constexpr std::string_view kSlotsSignature{"\x00\x10\x00\x01", 4};

/// A position with White to move and, if nobody can castle, White's king on the king's side.
struct Key {
  std::array<char, 32> bytes{};

  [[nodiscard]] std::string_view view() const { return {bytes.data(), bytes[0] & 31U}; }
  [[nodiscard]] std::uint32_t hash() const;
  auto operator<=>(const Key&) const = default;
};

/// `place` must have standard castling rights.
[[nodiscard]] Key key_of(const BookPosition& place);
/// The normalised position, unless the key is no legal one.
[[nodiscard]] std::optional<BookPosition> position_of(std::string_view key);
/// All positions that have the key of a normalised one, itself included.
[[nodiscard]] std::vector<BookPosition> twins_of(const BookPosition& normalised);

/// Nothing for under-promotions and most moves of a third piece of one kind.
[[nodiscard]] std::optional<std::uint8_t> code_of(const Position& position, Move move);
/// Nothing if the code is unknown or the move illegal.
[[nodiscard]] std::optional<Move> move_of(const Position& position, std::uint8_t code);

struct Ratings {
  std::uint64_t count = 0, sum = 0;
};

/// Of a position, for the side to move.
struct Statistics {
  std::uint64_t games = 0, wins = 0, losses = 0, draws = 0, tenths = 0;
  Ratings own, opponent;
  std::uint8_t marks = 0, weight = 0, evaluation = 0;

  [[nodiscard]] static Statistics read(std::string_view bytes);
  /// Sums the counts.
  void add(const Statistics& other);
  /// Scales what overflows its field, and returns whether anything did.
  bool fit();
  void append_to(std::string& out) const;
};

/// One position's bytes within a page.
struct Record {
  std::string_view key;
  std::string_view moves;  ///< A code and an annotation for each.
  std::string_view statistics;
};

/// `ctg` with another extension, in the same letter case.
[[nodiscard]] Path companion(const Path& ctg, std::string extension);

}  // namespace banyan::ctg
