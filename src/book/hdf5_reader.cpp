#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

#include "banyan/store/hdf5.hpp"
#include "hdf5_book.hpp"
#include "key_set.hpp"

namespace banyan {
namespace book_columns {

constexpr int kScoreOffset = 32768;

// Each number is chosen to be 0 or small for most entries. The differences may wrap.
Row row_of(const Entry& entry) {
  const MoveFacts& facts = entry.facts;
  const auto& words = entry.place.position.words;
  return {entry.key,
          words[0],
          words[1],
          words[2],
          entry.place.en_passant % 64U,
          entry.code,
          facts.white_wins,
          facts.draws,
          facts.black_wins,
          facts.unfinished,
          facts.max_elo == 0 ? facts.rated : facts.games() - facts.rated,
          facts.max_elo,
          facts.max_elo == 0 ? facts.elo_sum : facts.rated * facts.max_elo - facts.elo_sum,
          facts.played,
          facts.half_points,
          facts.weight ? *facts.weight + 1 : 0,
          facts.score ? static_cast<std::uint64_t>(*facts.score + kScoreOffset) : 0,
          facts.nag,
          facts.marks,
          facts.polyglot_learn,
          facts.counts_position ? 1U : 0U};
}

Entry entry_of(const Row& row) {
  const auto& [key, occupied, men_low, men_high, en_passant, code, white_wins, draws, black_wins,
               unfinished, unrated, max_elo, elo_deficit, played, half_points, weight, score, nag,
               marks, polyglot_learn, counts_position] = row;
  Entry entry{.key = key,
              .place = {{occupied, men_low, men_high},
                        static_cast<std::uint8_t>(en_passant == 0 ? kNoSquare : en_passant)},
              .code = static_cast<std::uint16_t>(code),
              .facts = {white_wins, draws, black_wins, unfinished}};
  MoveFacts& facts = entry.facts;
  facts.max_elo = max_elo;
  facts.rated = max_elo == 0 ? unrated : facts.games() - unrated;
  facts.elo_sum = max_elo == 0 ? elo_deficit : facts.rated * max_elo - elo_deficit;
  facts.played = played;
  facts.half_points = half_points;
  if (weight != 0) facts.weight = weight - 1;
  if (score != 0) facts.score = static_cast<Score>(score - kScoreOffset);
  facts.nag = nag;
  facts.marks = marks;
  facts.polyglot_learn = polyglot_learn;
  facts.counts_position = counts_position != 0;
  return entry;
}

}  // namespace book_columns

namespace {

using hdf5::checked;
using hdf5::Handle;

/// Empty if there is no such dataset.
Hdf5Book::Array locate(hid_t file, const std::string& name, std::span<const std::byte> bytes) {
  if (H5Lexists(file, name.c_str(), H5P_DEFAULT) <= 0) return {};
  const Handle dataset{H5Dopen2(file, name.c_str(), H5P_DEFAULT)};
  const std::size_t size = checked(H5Sget_simple_extent_npoints(Handle{H5Dget_space(dataset)}));
  const std::size_t width = H5Tget_size(Handle{H5Dget_type(dataset)});
  if (size == 0) return {};
  const haddr_t offset = H5Dget_offset(dataset);
  if (!std::has_single_bit(width) || width > 8 || offset > bytes.size() ||
      size > (bytes.size() - offset) / width) {
    throw bad_input("");
  }
  return {bytes.data() + offset, size, width};
}

}  // namespace

std::uint64_t Hdf5Book::Array::operator[](std::size_t index) const {
  const auto load = [&](auto value) {
    std::memcpy(&value, start + index * sizeof value, sizeof value);
    return std::uint64_t{value};
  };
  if (width == 8) return load(std::uint64_t{});
  if (width == 4) return load(std::uint32_t{});
  return width == 2 ? load(std::uint16_t{}) : load(std::uint8_t{});
}

std::size_t Hdf5Book::Array::lower_bound(std::uint64_t value) const {
  std::size_t first = 0;
  for (std::size_t last = size; first < last;) {
    const std::size_t middle = (first + last) / 2;
    if ((*this)[middle] < value) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  return first;
}

std::uint64_t Hdf5Book::Column::operator[](std::size_t row) const {
  const std::uint64_t value = values.size == 0 ? 0 : values[row];
  if (large_rows.size == 0 || value != book_columns::largest(values.width)) return value;
  const std::size_t index = large_rows.lower_bound(row);
  return index < large_rows.size && large_rows[index] == row ? large_values[index] : value;
}

Hdf5Book::Hdf5Book(const Path& path) : path_{path}, file_{path} {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  try {
    const Handle access{H5Pcreate(H5P_FILE_ACCESS)};
    H5Pset_file_locking(access, false, true);  // A book is replaced whole, never changed.
    const Handle file{H5Fopen(path.c_str(), H5F_ACC_RDONLY, access)};
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const std::string name = book_columns::kNames[i];
      columns_[i] = {locate(file, name, file_.bytes()),
                     locate(file, name + "_large_rows", file_.bytes()),
                     locate(file, name + "_large_values", file_.bytes())};
    }
    learnt_games_ = locate(file, "learnt_games", file_.bytes());
    checksum_ = locate(file, "checksum", file_.bytes());
  } catch (const Error&) {
    throw damaged("HDF5 cannot read it");
  }
  if (checksum_.size != 1) throw damaged("it lacks a book's datasets");
  for (const Column& column : columns_) {
    if ((column.values.size != 0 && column.values.size != move_count()) ||
        column.large_rows.size != column.large_values.size) {
      throw damaged("its columns differ in length");
    }
  }
}

Error Hdf5Book::damaged(std::string_view why) const {
  return bad_input(fmt::format("{}: damaged, or not a Banyan book: {}", path_.string(), why),
                   "Copy the file again, or make the book anew.");
}

book_columns::Row Hdf5Book::row(std::size_t index) const {
  book_columns::Row numbers;
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = columns_[i][index];
  return numbers;
}

std::vector<BookMove> Hdf5Book::stored_moves(const BookPosition& place) const {
  const BookKey key = polyglot_key(place);
  const Array& keys = columns_[0].values;
  std::vector<BookMove> moves;
  std::optional<PackedPosition> packed;
  for (std::size_t i = keys.lower_bound(key); i < keys.size && keys[i] == key; ++i) {
    if (!packed) packed = pack(place.position);
    const Entry entry = book_columns::entry_of(row(i));
    const auto move = polyglot_move(place.position, entry.code);
    if (move && entry.place.position == *packed) moves.emplace_back(*move, entry.facts);
  }
  return moves;
}

void Hdf5Book::for_each_key(const KeySet& known, const KeyVisitor& visit) const {
  const Array& keys = columns_[0].values;
  for (std::size_t i = 0; i < keys.size; ++i) {
    if (!known.contains(keys[i])) visit(keys[i]);
  }
}

void Hdf5Book::for_each_position(const std::function<void(std::span<const Entry>)>& visit) const {
  std::vector<Entry> entries;
  std::uint64_t checksum = 0;
  Color mover = kWhite;
  for (std::size_t i = 0; i < move_count(); ++i) {
    const book_columns::Row numbers = row(i);
    checksum += XXH3_64bits(numbers.data(), sizeof numbers);
    Entry entry = book_columns::entry_of(numbers);
    if (entries.empty() || entry.place != entries.front().place) {
      if (!entries.empty()) visit(entries);
      entries.clear();
      const auto position = unpack_checked(entry.place.position);
      if (!position) throw damaged(fmt::format("entry {} holds no legal position", i));
      mover = position->side_to_move();
    }
    entry.mover = mover;
    entries.push_back(entry);
    if (i % (1 << 18) == 0) file_.release_pages();
  }
  if (checksum != checksum_[0]) throw damaged("its checksum does not match");
  if (!entries.empty()) visit(entries);
}

Notes Hdf5Book::for_each_node(const NodeVisitor& visit) const {
  for_each_position([&](std::span<const Entry> entries) { visit(node_of(entries)); });
  return {};
}

std::vector<std::uint64_t> Hdf5Book::learnt_games() const {
  std::vector<std::uint64_t> games(learnt_games_.size);
  for (std::size_t i = 0; i < games.size(); ++i) games[i] = learnt_games_[i];
  return games;
}

}  // namespace banyan
