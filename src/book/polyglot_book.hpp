#pragma once

#include "entry.hpp"
#include "scratch_files.hpp"

namespace banyan {

/// A .bin file. Opening reads it once, since a search of unsorted keys would miss without a sign.
class PolyglotBook : public Book {
 public:
  explicit PolyglotBook(const Path& path);

  [[nodiscard]] std::vector<BookMove> stored_moves(const BookPosition& place) const override;
  [[nodiscard]] std::uint64_t move_count() const override { return move_count_; }
  [[nodiscard]] Notes faults() const override { return faults_; }

  /// Every entry, by its key alone.
  void for_each_entry(const std::function<void(const Entry&)>& visit) const;
  /// The rows of key 0, which hold text.
  [[nodiscard]] const std::string& header() const { return header_; }

 protected:
  void for_each_key(const KeySet& known, const KeyVisitor& visit) const override;

 private:
  struct Row {
    std::array<char, 16> bytes;

    [[nodiscard]] BookKey key() const { return big_endian(bytes.data(), 8); }
    [[nodiscard]] std::uint16_t code() const { return big_endian(&bytes[8], 2); }
    [[nodiscard]] MoveFacts facts() const;
  };

  [[nodiscard]] std::span<const Row> rows_of(BookKey key) const;
  /// Whether the row is neither a placeholder nor a repeat.
  [[nodiscard]] bool is_move(std::size_t row) const;

  MappedFile file_;
  std::vector<Row> sorted_copy_;
  std::span<const Row> rows_;
  std::string header_;
  std::uint64_t move_count_ = 0;
  Notes faults_;
};

[[nodiscard]] std::unique_ptr<BookWriter> polyglot_writer(const Path& path, Weighting weighting,
                                                          std::string_view header);

}  // namespace banyan
