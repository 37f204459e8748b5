#include "polyglot_book.hpp"

#include <endian.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "banyan/base/error.hpp"
#include "key_set.hpp"

namespace banyan {
namespace {

constexpr std::uint64_t kHeaviest = 0xffff;
constexpr std::size_t kMostRowsOfOneKey = 4096;

class PolyglotWriter : public BookWriter {
 public:
  PolyglotWriter(const Path& path, Weighting weighting, std::string_view header)
      : draft_{path}, weighting_{weighting} {
    draft_.append(header);
  }

  void add(std::span<const Entry> entries) override {
    const bool has_results =
        std::ranges::any_of(entries, [](const Entry& entry) { return entry.facts.finished() > 0; });
    // Chess960 positions that differ only in which rook may castle share a key.
    if (entries.front().key != key_) write_rows();
    key_ = entries.front().key;
    for (const Entry& entry : entries) {
      const MoveFacts& facts = entry.facts;
      const std::uint64_t weight = weight_of(facts, entry.mover, has_results, weighting_);
      if (entry.code == 0) {
        ++bare_positions_;
      } else if (weight == 0 && !facts.weight) {
        ++unplayable_;
      } else {
        rows_.push_back({weight, entry.code, facts.polyglot_learn});
        loses_facts_ |= facts.games() > 0 || facts.score || facts.nag != 0 || facts.marks != 0;
      }
    }
  }

  std::uint64_t finish(Notes& notes) override {
    write_rows();
    draft_.close();
    draft_.publish();
    note_count(notes, "Moves left out because they only lost or are marked as bad", unplayable_);
    note_count(notes, "Positions left out because they have no move", bare_positions_);
    note_count(notes, "Positions whose weights were scaled to 16 bits", scaled_);
    if (loses_facts_) {
      notes.emplace_back(
          "A .bin holds weights alone. For counts, ratings, scores and marks, make a .h5.");
    }
    return written_;
  }

 private:
  struct Row {
    std::uint64_t weight;
    std::uint16_t code;
    std::uint32_t learn;
    auto operator<=>(const Row&) const = default;
  };

  void write_rows() {
    if (rows_.empty()) return;
    if (rows_.size() > 1) std::ranges::sort(rows_, std::greater{});
    const std::uint64_t most = std::max(rows_.front().weight, kHeaviest);
    scaled_ += most > kHeaviest ? 1 : 0;
    const double scale = static_cast<double>(kHeaviest) / static_cast<double>(most);
    for (const Row& row : rows_) {
      std::uint64_t weight = row.weight;
      if (most > kHeaviest && weight > 0) {
        weight = std::max(std::llround(static_cast<double>(weight) * scale), 1LL);
      }
      const std::array words{htobe64(key_),
                             htobe64((std::uint64_t{row.code} << 16 | weight) << 32 | row.learn)};
      draft_.append({reinterpret_cast<const char*>(words.data()), sizeof words});
    }
    written_ += rows_.size();
    rows_.clear();
  }

  Draft draft_;
  Weighting weighting_;
  BookKey key_ = 0;
  std::vector<Row> rows_;
  std::uint64_t written_ = 0, unplayable_ = 0, bare_positions_ = 0, scaled_ = 0;
  bool loses_facts_ = false;
};

}  // namespace

std::unique_ptr<BookWriter> polyglot_writer(const Path& path, Weighting weighting,
                                            std::string_view header) {
  return std::make_unique<PolyglotWriter>(path, weighting, header);
}

MoveFacts PolyglotBook::Row::facts() const {
  return {.weight = big_endian(&bytes[10], 2),
          .polyglot_learn = static_cast<std::uint32_t>(big_endian(&bytes[12], 4))};
}

PolyglotBook::PolyglotBook(const Path& path) : file_{path} {
  const auto refuse = [&](std::string_view why) {
    return bad_input(fmt::format("{}: truncated, or not a Polyglot book: {}", path.string(), why),
                     "Copy the file again, or give it the extension of its own format.");
  };
  const std::span<const std::byte> bytes = file_.bytes();
  if (bytes.size() % sizeof(Row) != 0) {
    throw refuse(fmt::format("its {} bytes are no multiple of 16", bytes.size()));
  }
  rows_ = {reinterpret_cast<const Row*>(bytes.data()), bytes.size() / sizeof(Row)};
  const auto impossible = std::ranges::count_if(
      rows_, [](const Row& row) { return row.key() != 0 && row.code() >> 12 > kQueen; });
  if (static_cast<std::size_t>(impossible) > rows_.size() / 64) {
    throw refuse(fmt::format("{} of its {} entries hold no move", impossible, rows_.size()));
  }

  const auto fault = std::ranges::is_sorted_until(rows_, {}, &Row::key);
  if (fault != rows_.end()) {
    faults_.push_back(
        fmt::format("Keys are out of order at entry {}, so other programs may miss "
                    "moves. `banyan book make` writes a sorted copy.",
                    fault - rows_.begin()));
    sorted_copy_.assign(rows_.begin(), rows_.end());
    std::ranges::stable_sort(sorted_copy_, {}, &Row::key);
    rows_ = sorted_copy_;
  }
  for (; !rows_.empty() && rows_.front().key() == 0; rows_ = rows_.subspan(1)) {
    header_.append(rows_.front().bytes.data(), sizeof(Row));
  }
  if (rows_.empty() && !header_.empty() && header_.compare(8, 4, "@PG@") != 0) {
    throw refuse("every key is 0");
  }
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    if (row >= kMostRowsOfOneKey && rows_[row - kMostRowsOfOneKey].key() == rows_[row].key()) {
      throw refuse(fmt::format("more than {} entries share a key", kMostRowsOfOneKey));
    }
    move_count_ += is_move(row) ? 1 : 0;
  }
  note_count(faults_, "Repeated or empty entries passed over", rows_.size() - move_count_);
}

bool PolyglotBook::is_move(std::size_t row) const {
  for (std::size_t i = row; i > 0 && rows_[i - 1].key() == rows_[row].key(); --i) {
    if (rows_[i - 1].code() == rows_[row].code()) return false;
  }
  return rows_[row].code() != 0;
}

std::span<const PolyglotBook::Row> PolyglotBook::rows_of(BookKey key) const {
  if (rows_.empty()) return {};
  // Keys are spread evenly, so two guesses by proportion come within a few rows.
  const auto rows_before = [&](BookKey other) {
    return static_cast<std::ptrdiff_t>(__uint128_t{other} * rows_.size() >> 64);
  };
  const std::ptrdiff_t last = std::ssize(rows_) - 1;
  std::ptrdiff_t guess = rows_before(key);
  guess = std::clamp(2 * guess - rows_before(rows_[guess].key()), std::ptrdiff_t{0}, last);
  std::ptrdiff_t reach = 16;
  while (guess >= reach && rows_[guess - reach].key() >= key) reach *= 4;
  while (guess + reach <= last && rows_[guess + reach].key() <= key) reach *= 4;
  return std::ranges::equal_range(rows_.begin() + std::max(guess - reach, std::ptrdiff_t{0}),
                                  rows_.begin() + std::min(guess + reach, last + 1), key, {},
                                  &Row::key);
}

std::vector<BookMove> PolyglotBook::stored_moves(const BookPosition& place) const {
  std::vector<BookMove> moves;
  for (const Row& row : rows_of(polyglot_key(place))) {
    const auto move = polyglot_move(place.position, row.code());
    if (move && std::ranges::find(moves, *move, &BookMove::move) == moves.end()) {
      moves.emplace_back(*move, row.facts());
    }
  }
  return moves;
}

void PolyglotBook::for_each_key(const KeySet& known, const KeyVisitor& visit) const {
  for (const Row& row : rows_) {
    if (!known.contains(row.key())) visit(row.key());
  }
}

void PolyglotBook::for_each_entry(const std::function<void(const Entry&)>& visit) const {
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    if (is_move(i))
      visit({.key = rows_[i].key(), .code = rows_[i].code(), .facts = rows_[i].facts()});
  }
}

}  // namespace banyan
