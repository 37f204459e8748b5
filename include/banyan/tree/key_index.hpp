#pragma once

#include <cstdint>

#include "banyan/base/huge_vector.hpp"
#include "banyan/base/prefetch.hpp"
#include "banyan/chess/key.hpp"

namespace banyan {

/// A block's number on its rank. It lasts for one run; only an Address is stored.
using BlockIndex = std::uint32_t;

/// From keys to the blocks that may have them. Most lookups find nothing, so a Bloom filter an
/// eighth of the table's size answers first, from one word.
class KeyIndex {
 public:
  KeyIndex() { reset(0); }

  [[nodiscard]] bool has_room_for(std::size_t blocks) const {
    return blocks <= slots_.size() / 4 * 3;
  }
  [[nodiscard]] std::size_t size_bytes() const {
    return slots_.size_bytes() + filter_.size_bytes();
  }

  /// Empties the index, and makes room for `blocks`.
  void reset(std::size_t blocks) {
    std::size_t size = 1024;
    while (blocks > size / 4 * 3) size *= 2;
    slots_.clear();
    filter_.clear();
    slots_.extend(size);
    filter_.extend(size / kSlotsPerWord);
    mask_ = size - 1;
  }

  void insert(Key key, BlockIndex block) {
    filter_[home(key) / kSlotsPerWord] |= filter_bits(key);
    std::size_t slot = home(key);
    while (slots_[slot].tag != 0) slot = (slot + 1) & mask_;
    slots_[slot] = {tag(key), block};
  }

  [[nodiscard]] bool may_hold(Key key) const {
    return (filter_bits(key) & ~filter_[home(key) / kSlotsPerWord]) == 0;
  }

  /// Visits every block inserted with `key`, and rarely another.
  template <class Visit>
  void for_each_candidate(Key key, Visit visit) const {
    for (std::size_t slot = home(key); slots_[slot].tag != 0; slot = (slot + 1) & mask_) {
      if (slots_[slot].tag == tag(key)) visit(slots_[slot].block);
    }
  }

  void prefetch_filter(Key key) const { prefetch(&filter_[home(key) / kSlotsPerWord]); }
  void prefetch_slot(Key key) const { prefetch(&slots_[home(key)]); }

 private:
  struct Slot {
    std::uint32_t tag;  ///< Zero in an empty slot.
    BlockIndex block;
  };
  static constexpr std::size_t kSlotsPerWord = 8;

  [[nodiscard]] std::size_t home(Key key) const { return key & mask_; }
  static std::uint32_t tag(Key key) { return static_cast<std::uint32_t>(key >> 30) | 1; }
  static std::uint64_t filter_bits(Key key) {
    const std::uint64_t mixed = key * 0x9e37'79b9'7f4a'7c15;
    const auto bit = [mixed](int shift) { return std::uint64_t{1} << ((mixed >> shift) & 63); };
    return bit(58) | bit(52) | bit(46) | bit(40);
  }

  HugeVector<Slot> slots_;
  HugeVector<std::uint64_t> filter_;
  std::size_t mask_ = 0;
};

}  // namespace banyan
