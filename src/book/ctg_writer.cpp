#include <bitset>

#include "banyan/chess/game.hpp"
#include "ctg_pages.hpp"

namespace banyan::ctg {
namespace {

/// The move's games, seen by `side`.
Statistics counts_for(Color side, const MoveFacts& facts) {
  return {.games = facts.games(),
          .wins = facts.wins(side),
          .losses = facts.wins(~side),
          .draws = facts.draws,
          .tenths = 10 * facts.wins(side) + 5 * (facts.draws + facts.unfinished)};
}

}  // namespace

Writer::Writer(Path path, const Path& spill_directory, std::uint64_t memory_bytes,
               Weighting weighting)
    : path_{std::move(path)},
      weighting_{weighting},
      most_parts_{memory_bytes / 4 / sizeof(Part)},
      parts_{spill_directory, memory_bytes / 2} {}

void Writer::put(Part part) {
  part.key = std::uint64_t{reversed_bits(part.position.hash())} << 32;
  parts_.add(part);
}

void Writer::copy(const Record& record) {
  Part part{.kind = Part::kCopiedCounts, .statistics = Statistics::read(record.statistics)};
  std::ranges::copy(record.key, part.position.bytes.begin());
  put(part);
  for (std::size_t i = 0; i < record.moves.size(); i += 2) {
    put({.position = part.position,
         .kind = Part::kCopiedMove,
         .code = static_cast<std::uint8_t>(record.moves[i]),
         .annotation = static_cast<std::uint8_t>(record.moves[i + 1]),
         .rank = record.moves.size() - i});
  }
}

void Writer::add(std::span<const Entry> entries) {
  const BookNode stored = node_of(entries);
  if (has_chess960_castling(stored.place.position)) {
    uncodable_ += entries.size();
    return;
  }
  if (stored.moves.empty()) put({.position = key_of(stored.place), .kind = Part::kCopiedCounts});
  BookNode node = stored;
  weigh(node, weighting_);
  for (const BookMove& move : node.moves) {
    add_move(node, move,
             std::ranges::find(stored.moves, move.move, &BookMove::move)->weight.has_value());
  }
}

void Writer::add_move(const BookNode& node, const BookMove& move, bool has_own_weight) {
  const Color mover = node.place.position.side_to_move();
  Part departure{.position = key_of(node.place),
                 .kind = Part::kMove,
                 .annotation = move.nag,
                 .rank = *move.weight};
  Part arrival{.position = key_of(node.place.after(move.move)),
               .kind = move.counts_position ? Part::kSharedArrival : Part::kArrival,
               .statistics = counts_for(~mover, move)};
  arrival.statistics.opponent = {move.rated, move.elo_sum};
  arrival.statistics.marks = move.marks;
  if (has_own_weight && move.weight == 0U) arrival.statistics.marks |= MoveFacts::kAvoid;
  if (!move.counts_position) {
    departure.statistics = counts_for(mover, move);
    departure.statistics.own = arrival.statistics.opponent;
    has_games_ |= move.games() > 0;
    // Moves into one position share its marks, so a move's own annotation has to warn as well.
    if ((arrival.statistics.marks & MoveFacts::kAvoid) != 0 && move.nag == 0)
      departure.annotation = 2;
  }
  if (move.games() == 0 && !move.counts_position) {
    // Programs choose by the counts, so a weight becomes that many draws.
    arrival.kind = Part::kSharedArrival;
    arrival.statistics.add(counts_for(mover, {.draws = *move.weight}));
    ++invented_;
  }
  scores_ += move.score || (has_own_weight && move.games() > 0) ? 1 : 0;
  learnt_ += move.played > 0 || move.polyglot_learn != 0 ? 1 : 0;

  put(arrival);
  if (const auto code = code_of(node.place.position, move.move)) {
    departure.code = *code;
    put(departure);
  } else {
    ++uncodable_;
  }
}

std::string Writer::record_of(std::span<const Part> parts) {
  constexpr std::size_t kMostMoves = 127;
  Statistics copied, left, arrived, shared;
  std::string moves;
  std::bitset<256> listed;
  std::optional<std::uint8_t> avoided;
  for (const Part& part : parts) {
    const Statistics& counts = part.statistics;
    if (part.kind == Part::kCopiedCounts) {
      copied.add(counts);
      copied.marks |= counts.marks;
      copied.weight = std::max(copied.weight, counts.weight);
      copied.evaluation = std::max(copied.evaluation, counts.evaluation);
    } else if (part.kind == Part::kMove || part.kind == Part::kCopiedMove) {
      left.add(counts);
      if (listed[part.code]) continue;
      listed.set(part.code);
      if (moves.size() == 2 * kMostMoves) {
        ++uncodable_;
      } else {
        moves += {static_cast<char>(part.code), static_cast<char>(part.annotation)};
      }
    } else {
      if (part.kind == Part::kArrival) arrived.add(counts);
      if (part.kind == Part::kSharedArrival && counts.games > shared.games) shared = counts;
      copied.marks |= counts.marks & MoveFacts::kMainMove;
      avoided = avoided.value_or(MoveFacts::kAvoid) & counts.marks;
    }
  }

  // Games start in a position without arriving, and end there without leaving.
  Statistics seen = left.games > arrived.games ? left : arrived;
  seen.own = left.own;
  seen.opponent = arrived.opponent;
  Statistics total = copied;
  total.add(seen);
  total.add(shared);
  total.marks |= avoided.value_or(0);
  scaled_ += total.fit() ? 1 : 0;
  moves_ += moves.size() / 2;
  static const Key kStart = key_of(BookPosition{});
  if (parts.front().position == kStart) games_ = total.games;

  std::string record{parts.front().position.view()};
  record += static_cast<char>(1 + moves.size());
  record += moves;
  total.append_to(record);
  return record;
}

void Writer::write_all(const Buckets<Part>& buckets, Pages& pages) {
  for (std::size_t bucket = 0; bucket < kBuckets; ++bucket) {
    if (buckets.size_bound(bucket) > most_parts_ && buckets.key_bits() < 32) {
      write_all({buckets, bucket, most_parts_ * sizeof(Part)}, pages);
    } else {
      write_bucket(buckets, bucket, pages);
    }
  }
}

void Writer::write_bucket(const Buckets<Part>& buckets, std::size_t bucket, Pages& pages) {
  std::vector<Part> parts;
  buckets.for_each(bucket, [&](const Part& part) { parts.push_back(part); });
  // Parts were put in an order that threads do not change, so a stable sort settles all ties.
  std::ranges::stable_sort(parts, [](const Part& a, const Part& b) {
    return std::tie(a.key, a.position, b.rank) < std::tie(b.key, b.position, a.rank);
  });
  for (auto first = parts.begin(); first != parts.end();) {
    const auto last = std::find_if(
        first, parts.end(), [&](const Part& part) { return part.position != first->position; });
    pages.add(first->key >> 32, record_of({first, last}));
    first = last;
  }
}

std::uint64_t Writer::finish(Notes& notes) {
  Pages pages{path_};
  write_all(parts_, pages);
  pages.finish(games_);
  note_count(notes,
             "Moves left out because CTG has no code for them (under-promotions, most moves of a "
             "third piece, Chess960)",
             uncodable_);
  note_count(notes, "Moves whose weight is stored as that many draws, since CTG has none",
             invented_);
  note_count(notes, "Positions whose counts were scaled to fit CTG", scaled_);
  note_count(notes, "Moves with a score or weight that CTG cannot hold", scores_);
  note_count(notes, "Moves whose learning CTG cannot hold", learnt_);
  if (has_games_) {
    notes.emplace_back("CTG counts games by position, not by move, and keeps no highest rating.");
  }
  return moves_;
}

}  // namespace banyan::ctg
