#pragma once

#include <deque>

#include "ctg_book.hpp"

namespace banyan::ctg {

constexpr std::uint32_t reversed_bits(std::uint32_t bits) {
  bits = (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
  bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
  return __builtin_bswap32((bits & 0x0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f));
}

/// Cuts a stream of records into pages, and writes the book's four files.
class Writer::Pages {
 public:
  explicit Pages(const Path& path) : path_{path}, draft_{path} {
    draft_.append(std::string(kPageBytes, '\0'));
  }

  /// In rising `order`, which is the hash with its bits reversed.
  void add(std::uint32_t order, std::string record);
  void finish(std::uint64_t games);

 private:
  static constexpr std::uint64_t kOrders = std::uint64_t{1} << 32;
  static constexpr std::size_t kRoomBytes = 4060;  ///< No more than real books fill.

  void write_page();

  Path path_;
  Draft draft_;
  std::deque<std::pair<std::uint32_t, std::string>> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::uint64_t next_order_ = 0;      ///< Pages cover all before it.
  std::vector<std::uint32_t> slots_;  ///< Of each page.
  std::uint64_t records_ = 0;
};

}  // namespace banyan::ctg
