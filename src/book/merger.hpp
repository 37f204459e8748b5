#pragma once

#include <deque>

#include "sightings.hpp"

namespace banyan {

/// All that has been read.
struct Gathered {
  std::deque<Sightings> sightings;
  Buckets<Entry> entries;
};

/// Adds up the sightings and entries of one bucket at a time, and drops the rare moves.
class Merger {
 public:
  struct Limits {
    std::uint64_t min_games;
    double min_share;
    bool first_input_wins;
    std::uint64_t memory_bytes;
  };
  /// How often the moves were played that each limit dropped.
  struct Dropped {
    std::uint64_t by_games = 0, by_share = 0;
  };

  Merger(const Gathered& gathered, const Limits& limits) : gathered_{gathered}, limits_{limits} {}

  using Take = std::function<void(std::span<const Entry>)>;
  /// Calls `take` with sorted entries, more than once if they would not fit in memory.
  void merge(std::size_t bucket, const Take& take);
  [[nodiscard]] const Dropped& dropped() const { return dropped_; }

 private:
  void merge(const Gathered& from, std::size_t bucket, std::uint64_t memory_bytes,
             const Take& take);
  bool add_up(const Gathered& from, std::size_t bucket, std::uint64_t memory_bytes);
  void count_roughly(const Gathered& from, std::size_t bucket, std::uint64_t sightings);
  std::uint8_t& rough_count(const Sighting& seen);
  Entry* find_or_add(BookKey key, const PackedPlace& place, std::uint16_t code,
                     std::uint16_t source);
  void sort(int shared_bits);
  void filter();

  const Gathered& gathered_;
  Limits limits_;
  Dropped dropped_;
  std::size_t capacity_ = 0;
  std::vector<std::uint8_t> rough_counts_;  ///< By hash, so never too low.
  std::vector<std::uint32_t> slots_;        ///< Indices into `sums_`, plus one.
  Entry blank_;  ///< Copied, since compilers clear a new one with a slow string instruction.
  std::vector<Entry> sums_, kept_;
  std::vector<std::pair<BookKey, const Entry*>> order_;
};

}  // namespace banyan
