#include "ctg_pages.hpp"

namespace banyan::ctg {
namespace {

std::string words(std::string_view signature, std::initializer_list<std::uint64_t> values) {
  std::string bytes{signature};
  for (const std::uint64_t value : values) append_big_endian(bytes, value, 4);
  return bytes;
}

}  // namespace

void Writer::Pages::add(std::uint32_t order, std::string record) {
  waiting_bytes_ += record.size();
  waiting_.emplace_back(order, std::move(record));
  ++records_;
  while (waiting_bytes_ > kRoomBytes) write_page();
}

/// Takes the widest slot that starts at `next_order_` and fits a page.
void Writer::Pages::write_page() {
  // The root is always split, since some readers start their search below it.
  int depth = std::max(32 - std::countr_zero(static_cast<std::uint32_t>(next_order_)), 1);
  const auto end = [&] { return next_order_ + (kOrders >> depth); };
  std::size_t bytes = 0;
  for (const auto& [order, record] : waiting_) {
    bytes += record.size();
    while (bytes > kRoomBytes && order < end() && depth <= kDeepestSlot) ++depth;
  }
  if (depth > kDeepestSlot) {
    throw bad_input(path_.string() + ": too many positions share a hash for CTG to index them",
                    "Write a .bin or a .h5, or keep fewer positions.");
  }

  std::string records;
  std::size_t count = 0;
  for (; !waiting_.empty() && waiting_.front().first < end(); waiting_.pop_front(), ++count) {
    records += waiting_.front().second;
  }
  waiting_bytes_ -= records.size();
  std::string page = words("", {count << 16 | (4 + records.size())}) + records;
  page.resize(kPageBytes);
  draft_.append(page);
  slots_.push_back(reversed_bits(next_order_) + (1U << depth) - 1);
  next_order_ = end();
}

void Writer::Pages::finish(std::uint64_t games) {
  while (next_order_ < kOrders) write_page();
  std::string header = words(
      kSignature, {0x00010001, kPageBytes, 0x7fff7fff, slots_.size(), 0xffffffff, records_, games});
  header.resize(1024);
  // Of unknown meaning, and alike in all real books.
  header += words("", {0x00010005, 0x00017fff, 0x00037fff, 0x0005001e, 0x00060002, 0x00070001});
  draft_.write_at(0, std::as_bytes(std::span{header}));

  const auto [lowest, highest] = std::ranges::minmax(slots_);
  std::string table(4 * (std::size_t{highest} + 1), '\xff');
  std::string splits;
  for (std::size_t page = 0; page < slots_.size(); ++page) {
    table.replace(4 * std::size_t{slots_[page]}, 4, words("", {page}));
    const std::uint32_t own_mask = std::bit_floor(slots_[page] + 1) - 1;
    for (std::uint32_t mask = 0; mask < own_mask; mask = 2 * mask + 1) {
      const std::uint32_t above = ((slots_[page] - own_mask) & mask) + mask;
      splits.resize(std::max<std::size_t>(splits.size(), above / 8 + 1));
      splits[above / 8] = static_cast<char>(splits[above / 8] | 1 << above % 8);
    }
  }
  std::string title = path_.stem();
  std::ranges::replace_if(title, [](unsigned char c) { return c < ' '; }, ' ');

  Draft bitmap{companion(path_, ".ctb")};
  Draft slots{companion(path_, ".cto")};
  Draft description{companion(path_, ".ini")};
  bitmap.append(words(kBitmapSignature, {lowest & ~7U, 8 * splits.size()}) + splits);
  slots.append(words(kSlotsSignature, {highest + 1U, 0, lowest & ~7U}) + table);
  description.append("[DescrCTG]\r\nTitle=" + title + "\r\nType=30\r\n");
  for (Draft* file : {&description, &bitmap, &slots, &draft_}) file->close();
  for (Draft* file : {&description, &bitmap, &slots, &draft_}) file->publish();
}

}  // namespace banyan::ctg
