#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <vector>

#include "banyan/base/huge_vector.hpp"
#include "banyan/base/prefetch.hpp"
#include "banyan/tree/address.hpp"
#include "banyan/tree/key_index.hpp"

namespace banyan {

/// Numbers the blocks of a run of partitions in the order of their addresses, and finds the number
/// of an address with one cache miss, in two bits a record.
class BlockNumbers {
 public:
  explicit BlockNumbers(PartitionRange partitions)
      : first_partition_{partitions.first}, runs_(partitions.size()) {}

  /// `start` must be higher than those before.
  void add(Address start) {
    Run& run = runs_[start.partition - first_partition_];
    if (run.size == 0) run.first = words_.size();
    for (; run.size <= start.offset / kWordBits; ++run.size) words_.push_back({0, count_});
    words_[words_.size() - 1].starts |= bit(start);
    ++count_;
  }

  /// Nothing if no block starts there.
  [[nodiscard]] std::optional<BlockIndex> find(Address address) const {
    const Word* word = word_of(address);
    if (word == nullptr || (word->starts & bit(address)) == 0) return std::nullopt;
    return word->before + std::popcount(word->starts & (bit(address) - 1));
  }
  void prefetch(Address address) const { banyan::prefetch(word_of(address)); }
  /// Visits each item with what `find` gives for its address, having shown a block that is found to
  /// `look_ahead`. Each step takes hundreds of items at once, so that their cache misses overlap.
  template <class Item, class AddressOf, class LookAhead, class Visit>
  void find_each(std::span<Item> items, AddressOf address_of, LookAhead look_ahead,
                 Visit visit) const {
    std::array<std::optional<BlockIndex>, 256> found;
    for (std::size_t start = 0; start < items.size(); start += found.size()) {
      const auto some = items.subspan(start, std::min(found.size(), items.size() - start));
      for (const Item& item : some) banyan::prefetch(&run_of(address_of(item)));
      for (const Item& item : some) prefetch(address_of(item));
      for (std::size_t i = 0; i < some.size(); ++i) {
        const auto block = find(address_of(some[i]));
        if (block) look_ahead(*block);
        found[i] = block;
      }
      for (std::size_t i = 0; i < some.size(); ++i) visit(some[i], found[i]);
    }
  }

 private:
  static constexpr std::uint32_t kWordBits = 32;
  struct Word {
    std::uint32_t starts;
    BlockIndex before;
  };
  /// The words of one partition.
  struct Run {
    std::uint64_t first : 40;
    std::uint64_t size : 24;
  };

  static std::uint32_t bit(Address address) { return 1U << address.offset % kWordBits; }
  [[nodiscard]] const Run& run_of(Address address) const {
    return runs_[address.partition - first_partition_];
  }
  [[nodiscard]] const Word* word_of(Address address) const {
    const Run& run = run_of(address);
    const std::uint32_t word = address.offset / kWordBits;
    return word < run.size ? &words_[run.first + word] : nullptr;
  }

  std::uint32_t first_partition_;
  std::vector<Run> runs_;
  HugeVector<Word> words_;
  BlockIndex count_ = 0;
};

}  // namespace banyan
