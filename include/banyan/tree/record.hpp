#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "banyan/tree/address.hpp"
#include "banyan/tree/leaf.hpp"

namespace banyan {

/// The position after one move, as it is stored. A Layout reads and makes these.
enum class Record : std::uint64_t {};
static_assert(sizeof(Record) == 8, "each extra byte costs a gigabyte per billion positions");
static_assert(std::endian::native == std::endian::little, "records are written unswapped");

/// Where the fields of a record lie.
///
///   narrow: bits 0-15 score, 16-23 move count, 24-47 offset, 48-63 partition
///   wide:   bits 0-14 score, 15-21 move count, 22-47 offset, 48-63 partition
///
/// The score is for the side to move in the record's position. A leaf has every address bit set,
/// and its LeafKind for a count.
class Layout {
 public:
  static constexpr Layout narrow() { return Layout{16, 8}; }
  static constexpr Layout wide() { return Layout{15, 7}; }
  static constexpr Layout with_address_bits(int bits) {
    return bits == wide().address_bits() ? wide() : narrow();
  }

  [[nodiscard]] constexpr int address_bits() const { return 64 - address_shift(); }
  /// The records that a partition can hold.
  [[nodiscard]] constexpr std::uint32_t partition_capacity() const {
    return mask(address_bits() - kPartitionBits);
  }
  /// The count field of a link to a block of `moves` records. A full field means "or more", and
  /// the block's entry has the number.
  [[nodiscard]] constexpr int count_field(int moves) const {
    return std::min<int>(moves, mask(count_bits_));
  }

  [[nodiscard]] constexpr Record link(Score score, int moves, Address first_child) const {
    return Record{fields(score, count_field(moves)) |
                  std::uint64_t{first_child.offset} << address_shift() |
                  std::uint64_t{first_child.partition} << (64 - kPartitionBits)};
  }
  [[nodiscard]] constexpr Record leaf(Leaf leaf) const {
    return Record{fields(leaf.score(), static_cast<int>(leaf.kind())) | ~mask(address_shift())};
  }

  [[nodiscard]] constexpr bool is_leaf(Record record) const {
    return bits(record) >= ~mask(address_shift());
  }
  /// A leaf that holds an estimate.
  [[nodiscard]] constexpr bool is_open(Record record) const {
    return (bits(record) | mask(score_bits_)) == bits(leaf(Leaf::open(-1)));
  }
  /// Every score fits 15 bits, so both layouts are read alike.
  [[nodiscard]] static constexpr Score score(Record record) {
    return static_cast<Score>(static_cast<std::int16_t>(bits(record) << 1) >> 1);
  }
  [[nodiscard]] constexpr int count(Record record) const {
    return static_cast<int>((bits(record) >> score_bits_) & mask(count_bits_));
  }
  [[nodiscard]] constexpr Address first_child(Record record) const {
    return {static_cast<Partition>(bits(record) >> (64 - kPartitionBits)),
            static_cast<std::uint32_t>(bits(record) >> address_shift()) & partition_capacity()};
  }
  /// Leaf::expanded() for a link.
  [[nodiscard]] constexpr Leaf as_leaf(Record record) const {
    if (!is_leaf(record)) return Leaf::expanded();
    const auto kind = static_cast<LeafKind>(count(record));
    return kind == LeafKind::kOpen ? Leaf::open(score(record)) : Leaf::final(kind);
  }

  constexpr bool operator==(const Layout&) const = default;

 private:
  constexpr Layout(int score_bits, int count_bits)
      : score_bits_{score_bits}, count_bits_{count_bits} {}

  static constexpr std::uint64_t bits(Record record) { return static_cast<std::uint64_t>(record); }
  static constexpr std::uint64_t mask(int width) { return (std::uint64_t{1} << width) - 1; }
  [[nodiscard]] constexpr int address_shift() const { return score_bits_ + count_bits_; }
  [[nodiscard]] constexpr std::uint64_t fields(Score score, std::uint64_t count) const {
    return (static_cast<std::uint16_t>(score) & mask(score_bits_)) | count << score_bits_;
  }

  int score_bits_;
  int count_bits_;
};

}  // namespace banyan
