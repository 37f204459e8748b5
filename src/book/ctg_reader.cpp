#include <fmt/format.h>

#include "banyan/base/prefetch.hpp"
#include "banyan/chess/game.hpp"
#include "book_walk.hpp"
#include "ctg_book.hpp"

namespace banyan::ctg {
namespace {

std::string_view text_of(const MappedFile& file) {
  return {reinterpret_cast<const char*>(file.bytes().data()), file.bytes().size()};
}

std::uint64_t identity_of(std::string_view key) { return std::hash<std::string_view>{}(key); }

Path existing_companion(const Path& ctg, const std::string& extension) {
  Path path = companion(ctg, extension);
  if (std::filesystem::exists(path)) return path;
  throw bad_input(fmt::format("{}: its index {} is missing", ctg.string(), path.string()),
                  "Keep a book's .ctg, .ctb and .cto files together.");
}

/// Of a move, from those of the position that it reaches.
MoveFacts facts_of(const Statistics& child, Color mover) {
  const std::uint64_t finished = child.wins + child.losses + child.draws;
  return {
      .white_wins = mover == kWhite ? child.losses : child.wins,
      .draws = child.draws,
      .black_wins = mover == kWhite ? child.wins : child.losses,
      .unfinished = std::max(child.games, finished) - finished,
      .rated = child.opponent.count,
      .elo_sum = child.opponent.sum,
      .marks = static_cast<std::uint8_t>(child.marks & (MoveFacts::kMainMove | MoveFacts::kAvoid)),
      .counts_position = true};
}

}  // namespace

Reader::Reader(const Path& path)
    : path_{path},
      pages_file_{path},
      bitmap_file_{existing_companion(path, ".ctb")},
      slots_file_{existing_companion(path, ".cto")} {
  // Each file has a signature, and a count that gives its size.
  const auto body = [&](const MappedFile& file, std::string_view extension,
                        std::string_view signature, std::size_t header_bytes, std::size_t count_at,
                        std::uint64_t bits_each) {
    const std::string_view bytes = text_of(file);
    if (!bytes.starts_with(signature)) throw damaged(extension, "it lacks the CTG signature");
    if (bytes.size() < header_bytes) throw damaged(extension, "it ends within its header");
    const std::uint64_t size = big_endian(&bytes[count_at], 4) * bits_each / 8;
    if (bytes.size() < header_bytes + size) {
      throw damaged(extension,
                    fmt::format("it ends after {} of {} bytes", bytes.size(), header_bytes + size));
    }
    return bytes.substr(header_bytes, size);
  };
  pages_ = body(pages_file_, ".ctg", kSignature, kPageBytes, 16, 8 * kPageBytes);
  bitmap_ = body(bitmap_file_, ".ctb", kBitmapSignature, 12, 8, 1);
  slots_ = body(slots_file_, ".cto", kSlotsSignature, 16, 4, 32);

  std::uint64_t leaves = 1;
  for (const unsigned char splits : bitmap_) leaves += std::popcount(splits);
  if (leaves > pages_.size() / kPageBytes) {
    throw damaged(".ctb", "it indexes more pages than the book has");
  }
}

Error Reader::damaged(std::string_view extension, std::string_view why) const {
  return bad_input(fmt::format("{}: damaged, or not a CTG book: {}",
                               companion(path_, std::string{extension}).string(), why),
                   "Copy the book's .ctg, .ctb and .cto files again.");
}

std::string_view Reader::page(std::uint64_t number) const {
  if (number >= pages_.size() / kPageBytes) {
    throw damaged(".cto", fmt::format("it names page {}, which does not exist", number));
  }
  const std::string_view bytes = pages_.substr(number * kPageBytes, kPageBytes);
  const std::size_t used = big_endian(&bytes[2], 2);
  if (used < 4 || used > kPageBytes) {
    throw damaged(".ctg", fmt::format("page {} claims to hold {} bytes", number, used));
  }
  return bytes.substr(4, used - 4);
}

Record Reader::take_record(std::string_view& records) const {
  const std::size_t key = records[0] & 31;
  const std::size_t moves = key < records.size() ? static_cast<unsigned char>(records[key]) : 0;
  if (key < 2 || moves % 2 == 0 || key + moves + kStatisticsBytes > records.size()) {
    throw damaged(".ctg", fmt::format("the entry at byte {} is malformed",
                                      records.data() - pages_.data() + kPageBytes));
  }
  const Record record{records.substr(0, key), records.substr(key + 1, moves - 1),
                      records.substr(key + moves, kStatisticsBytes)};
  records.remove_prefix(key + moves + kStatisticsBytes);
  return record;
}

std::optional<Record> Reader::find(const Key& key) const {
  const std::uint32_t hash = key.hash();
  std::uint64_t slot = 0;
  for (std::uint64_t mask = 1;
       slot / 8 < bitmap_.size() && (bitmap_[slot / 8] >> slot % 8 & 1) != 0; mask = 2 * mask + 1) {
    slot = (hash & mask) + mask;
  }
  if (slot >= slots_.size() / 4) throw damaged(".cto", fmt::format("it lacks slot {}", slot));
  std::string_view records = page(big_endian(&slots_[4 * slot], 4));
  prefetch_all(std::span{records});
  while (!records.empty()) {
    const Record record = take_record(records);
    if (record.key == key.view()) return record;
  }
  return std::nullopt;
}

void Reader::for_each_record(const std::function<void(const Record&)>& visit) const {
  for (std::uint64_t number = 0; number < pages_.size() / kPageBytes; ++number) {
    for (std::string_view records = page(number); !records.empty();) visit(take_record(records));
  }
}

std::vector<BookMove> Reader::stored_moves(const BookPosition& place) const {
  std::vector<BookMove> moves;
  const auto record = has_chess960_castling(place.position) ? std::nullopt : find(key_of(place));
  for (std::size_t i = 0; record && i < record->moves.size(); i += 2) {
    const auto move = move_of(place.position, record->moves[i]);
    if (!move) continue;
    const auto child = find(key_of(place.after(*move)));
    const Statistics statistics = child ? Statistics::read(child->statistics) : Statistics{};
    moves.emplace_back(*move, facts_of(statistics, place.position.side_to_move())).nag =
        record->moves[i + 1] & 31;
  }
  return moves;
}

std::uint64_t Reader::move_count() const {
  if (move_count_ == 0) {
    std::uint64_t count = 0;
    for_each_record([&](const Record& record) { count += record.moves.size() / 2; });
    move_count_ = count;
  }
  return move_count_;
}

std::uint64_t Reader::identity(const BookPosition& place) const {
  return identity_of(key_of(place).view());
}

void Reader::for_each_other(const KeySet& known,
                            const std::function<void(const BookPosition&)>& visit) const {
  for_each_record([&](const Record& record) {
    if (record.moves.empty() || known.contains(identity_of(record.key))) return;
    if (const auto place = position_of(record.key)) visit(*place);
  });
}

void Reader::for_each_key(const KeySet& known, const KeyVisitor& visit) const {
  for_each_other(known, [&](const BookPosition& place) {
    for (const BookPosition& twin : twins_of(place)) visit(polyglot_key(twin));
  });
}

Notes Reader::for_each_node(const NodeVisitor& visit) const {
  const BookWalk walked{*this, kAllPlies, visit};
  std::uint64_t moves = walked.moves();
  std::uint64_t unreached = 0;
  for_each_other(walked.identities(), [&](const BookPosition& place) {
    const BookNode node{place, stored_moves(place)};
    if (node.moves.empty()) return;
    ++unreached;
    moves += node.moves.size();
    visit(node);
  });
  Notes notes;
  note_count(notes,
             "Positions not reached from the start, given as CTG stores them, with White to move",
             unreached);
  note_count(notes, "Unknown, illegal or misfiled moves passed over",
             move_count() - std::min(moves, move_count()));
  return notes;
}

}  // namespace banyan::ctg
