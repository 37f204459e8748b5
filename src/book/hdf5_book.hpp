#pragma once

#include <cstring>

#include "banyan/base/error.hpp"
#include "entry.hpp"

namespace banyan {

/// The columns of docs/format-book.md, and an entry as a number in each.
namespace book_columns {

inline constexpr std::string_view kFormat = "banyan book 1";
inline constexpr std::array kNames{"entries/key",
                                   "entries/occupied",
                                   "entries/men_low",
                                   "entries/men_high",
                                   "entries/en_passant",
                                   "entries/move",
                                   "statistics/white_wins",
                                   "statistics/draws",
                                   "statistics/black_wins",
                                   "statistics/unfinished",
                                   "statistics/unrated",
                                   "statistics/max_elo",
                                   "statistics/elo_deficit",
                                   "statistics/played",
                                   "statistics/half_points",
                                   "advice/weight",
                                   "advice/score",
                                   "advice/nag",
                                   "advice/marks",
                                   "advice/polyglot_learn",
                                   "advice/counts_position"};
using Row = std::array<std::uint64_t, kNames.size()>;

[[nodiscard]] Row row_of(const Entry& entry);
[[nodiscard]] Entry entry_of(const Row& row);

/// The largest number of that many bytes.
constexpr std::uint64_t largest(std::size_t bytes) {
  return bytes == 8 ? ~std::uint64_t{0} : (std::uint64_t{1} << 8 * bytes) - 1;
}

}  // namespace book_columns

/// A .h5 book. HDF5 says where its arrays lie, and they are then read from a mapping.
class Hdf5Book : public Book {
 public:
  explicit Hdf5Book(const Path& path);

  [[nodiscard]] std::vector<BookMove> stored_moves(const BookPosition& place) const override;
  Notes for_each_node(const NodeVisitor& visit) const override;
  [[nodiscard]] std::uint64_t move_count() const override { return columns_[0].values.size; }

  /// The entries of each position in turn. Throws if the file's checksum is wrong.
  void for_each_position(const std::function<void(std::span<const Entry>)>& visit) const;
  /// Hashes of the games that `learn` has seen.
  [[nodiscard]] std::vector<std::uint64_t> learnt_games() const;

  /// Unsigned integers of `width` bytes.
  struct Array {
    const std::byte* start = nullptr;
    std::size_t size = 0, width = 0;

    std::uint64_t operator[](std::size_t index) const;
    /// The first index, in a sorted array, of at least that value.
    [[nodiscard]] std::size_t lower_bound(std::uint64_t value) const;
  };

 protected:
  void for_each_key(const KeySet& known, const KeyVisitor& visit) const override;

 private:
  struct Column {
    Array values, large_rows, large_values;
    std::uint64_t operator[](std::size_t row) const;
  };

  [[nodiscard]] book_columns::Row row(std::size_t index) const;
  [[nodiscard]] Error damaged(std::string_view why) const;

  Path path_;
  MappedFile file_;
  std::array<Column, book_columns::kNames.size()> columns_;
  Array learnt_games_, checksum_;
};

[[nodiscard]] std::unique_ptr<BookWriter> hdf5_writer(const Path& path, const Path& spill_directory,
                                                      std::vector<std::uint64_t> learnt_games);

}  // namespace banyan
