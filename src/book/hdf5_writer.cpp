#include <xxhash.h>

#include <algorithm>

#include "banyan/store/hdf5.hpp"
#include "hdf5_book.hpp"
#include "scratch_files.hpp"

namespace banyan {
namespace {

using book_columns::kNames;
using book_columns::largest;
using book_columns::Row;

constexpr std::array<std::size_t, 5> kWidths{0, 1, 2, 4, 8};
constexpr std::size_t kBatchRows = 8192;

std::size_t width_for(std::uint64_t value) {
  return *std::ranges::find_if(kWidths, [&](std::size_t width) { return value <= largest(width); });
}

/// An array that HDF5 has made room for.
struct Dataset {
  std::size_t width = 0;
  std::uint64_t size = 0;
  std::uint64_t offset = 0;
  std::string pending;

  void declare(hid_t file, const std::string& name) {
    using hdf5::checked;
    if (width == 0 || size == 0) return;
    const hdf5::Handle type{H5Tcopy(width == 1   ? H5T_STD_U8LE
                                    : width == 2 ? H5T_STD_U16LE
                                    : width == 4 ? H5T_STD_U32LE
                                                 : H5T_STD_U64LE)};
    const hsize_t extent = size;
    const hdf5::Handle space{H5Screate_simple(1, &extent, nullptr)};
    const hdf5::Handle links{H5Pcreate(H5P_LINK_CREATE)};
    checked(H5Pset_create_intermediate_group(links, 1));
    const hdf5::Handle layout{H5Pcreate(H5P_DATASET_CREATE)};
    checked(H5Pset_alloc_time(layout, H5D_ALLOC_TIME_EARLY));
    checked(H5Pset_fill_time(layout, H5D_FILL_TIME_NEVER));
    checked(H5Pset_obj_track_times(layout, false));
    offset = H5Dget_offset(
        hdf5::Handle{H5Dcreate2(file, name.c_str(), type, space, links, layout, H5P_DEFAULT)});
  }
  void put(std::uint64_t value) { pending.append(reinterpret_cast<const char*>(&value), width); }
  void flush(Draft& draft) {
    if (pending.empty()) return;
    draft.write_at(offset, std::as_bytes(std::span{pending}));
    offset += pending.size();
    pending.clear();
  }
};

/// Takes the width that makes it smallest, and lists the values that exceed it apart.
struct ColumnPlan {
  std::array<std::uint64_t, kWidths.size()> exceeding{};
  std::uint64_t highest = 0;
  Dataset values, large_rows, large_values;

  void count(std::uint64_t value) {
    for (std::size_t i = 0; value > largest(kWidths[i]); ++i) ++exceeding[i];
    highest = std::max(highest, value);
  }
  void choose(std::uint64_t rows, bool is_key) {
    large_rows.width = width_for(rows);
    large_values.width = width_for(highest);
    const auto bytes = [&](std::size_t i) {
      return rows * kWidths[i] + exceeding[i] * (large_rows.width + large_values.width);
    };
    std::size_t best = kWidths.size() - 1;
    for (std::size_t i = 0; i < kWidths.size() && !is_key; ++i) {
      if (bytes(i) < bytes(best)) best = i;
    }
    values = {kWidths[best], rows};
    large_rows.size = large_values.size = exceeding[best];
  }
  void put(std::uint64_t row, std::uint64_t value) {
    values.put(std::min(value, largest(values.width)));
    if (value <= largest(values.width)) return;
    large_rows.put(row);
    large_values.put(value);
  }
};

class Hdf5Writer : public BookWriter {
 public:
  Hdf5Writer(Path path, const Path& spill_directory, std::vector<std::uint64_t> learnt_games)
      : path_{std::move(path)}, spill_{spill_directory}, learnt_games_{std::move(learnt_games)} {}

  void add(std::span<const Entry> entries) override {
    for (const Entry& entry : entries) {
      const Row& row = batch_.emplace_back(book_columns::row_of(entry));
      for (std::size_t i = 0; i < row.size(); ++i) columns_[i].count(row[i]);
      checksum_ += XXH3_64bits(row.data(), sizeof row);
      moves_ += entry.code != 0 ? 1 : 0;
    }
    if (batch_.size() >= kBatchRows) spill_batch();
  }

  std::uint64_t finish(Notes& /*notes*/) override {
    spill_batch();
    const std::uint64_t rows = spill_.size() / sizeof(Row);
    Draft draft{path_};
    Dataset learnt{8, learnt_games_.size()};
    Dataset checksum{8, 1};
    {
      // HDF5 only lays the file out. The data are written apart, so that errors name their cause.
      H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
      const hdf5::Handle access{H5Pcreate(H5P_FILE_ACCESS)};
      H5Pset_file_locking(access, false, true);
      const hdf5::Handle file{H5Fcreate(draft.path().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access)};
      hdf5::set_attribute(file, "format", book_columns::kFormat);
      for (std::size_t i = 0; i < columns_.size(); ++i) {
        const std::string name = kNames[i];
        columns_[i].choose(rows, i == 0);
        columns_[i].values.declare(file, name);
        columns_[i].large_rows.declare(file, name + "_large_rows");
        columns_[i].large_values.declare(file, name + "_large_values");
      }
      learnt.declare(file, "learnt_games");
      checksum.declare(file, "checksum");
      if (H5Fflush(file, H5F_SCOPE_LOCAL) < 0) throw system_error(path_, "write");
    }
    for (std::uint64_t first = 0; first < rows; first += kBatchRows) {
      batch_.resize(std::min<std::uint64_t>(kBatchRows, rows - first));
      spill_.read(first * sizeof(Row), std::as_writable_bytes(std::span{batch_}));
      for (std::size_t i = 0; i < columns_.size(); ++i) {
        ColumnPlan& column = columns_[i];
        for (std::size_t row = 0; row < batch_.size() && column.highest > 0; ++row) {
          column.put(first + row, batch_[row][i]);
        }
        for (Dataset* set : {&column.values, &column.large_rows, &column.large_values})
          set->flush(draft);
      }
    }
    for (const std::uint64_t game : learnt_games_) learnt.put(game);
    learnt.flush(draft);
    checksum.put(checksum_);
    checksum.flush(draft);
    draft.close();
    draft.publish();
    return moves_;
  }

 private:
  void spill_batch() {
    spill_.append(std::as_bytes(std::span{batch_}));
    batch_.clear();
  }

  Path path_;
  SpillFile spill_;
  std::vector<std::uint64_t> learnt_games_;
  std::vector<Row> batch_;
  std::array<ColumnPlan, kNames.size()> columns_;
  std::uint64_t checksum_ = 0, moves_ = 0;
};

}  // namespace

std::unique_ptr<BookWriter> hdf5_writer(const Path& path, const Path& spill_directory,
                                        std::vector<std::uint64_t> learnt_games) {
  return std::make_unique<Hdf5Writer>(path, spill_directory, std::move(learnt_games));
}

}  // namespace banyan
