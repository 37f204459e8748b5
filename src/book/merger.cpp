#include "merger.hpp"

#include <numeric>

namespace banyan {
namespace {

std::uint64_t hash_of_move(BookKey key, std::uint16_t code) { return key + code * 0x9e3779b1ULL; }

inline void count_game(const Sighting& seen, MoveFacts& facts) {
  // By GameResult, which no branch could predict.
  static constexpr std::array kCounts{&MoveFacts::unfinished, &MoveFacts::white_wins,
                                      &MoveFacts::draws, &MoveFacts::black_wins};
  ++(facts.*kCounts[static_cast<int>(seen.result)]);
  facts.rated += seen.elo != 0 ? 1 : 0;
  facts.elo_sum += seen.elo;
  facts.max_elo = std::max(facts.max_elo, seen.elo);
  facts.nag = std::max(facts.nag, seen.nag);
}

}  // namespace

void Merger::merge(std::size_t bucket, const Take& take) {
  merge(gathered_, bucket, limits_.memory_bytes, take);
  take(kept_);
  kept_.clear();
}

void Merger::merge(const Gathered& from, std::size_t bucket, std::uint64_t memory_bytes,
                   const Take& take) {
  if (add_up(from, bucket, memory_bytes)) {
    if (kept_.size() + sums_.size() > kept_.capacity() && !kept_.empty()) {
      take(kept_);
      kept_.clear();
    }
    sort(from.entries.key_bits());
    filter();
    return;
  }
  // Threads write in turn, so this one keeps all that it can until its bucket is done.
  sums_ = std::vector<Entry>{};
  kept_.reserve(limits_.memory_bytes / 2 / sizeof(Entry));
  const std::uint64_t each = memory_bytes / (from.sightings.empty() ? 2 : 4);
  Gathered finer{.entries = {from.entries, bucket, each}};
  for (const Sightings& some : from.sightings) {
    if (finer.sightings.empty()) {
      finer.sightings.emplace_back(some, bucket, each);
    } else {
      finer.sightings.back().add_all(some, bucket);
    }
  }
  for (std::size_t part = 0; part < kBuckets; ++part) merge(finer, part, memory_bytes / 8, take);
}

/// False if there are too many moves.
bool Merger::add_up(const Gathered& from, std::size_t bucket, std::uint64_t memory_bytes) {
  std::uint64_t sightings = 0;
  for (const Sightings& some : from.sightings) sightings += some.size_bound(bucket);
  const std::uint64_t entries = from.entries.size_bound(bucket);
  constexpr std::uint64_t kBytesEach = 3 * sizeof(Entry);
  constexpr std::uint64_t kWithinCache = 1 << 16;
  // Only a crafted file has many moves under keys that are all but equal.
  const bool is_last_pass = from.entries.key_bits() + kBucketBits == 64;
  const std::uint64_t room =
      is_last_pass ? sightings + entries : std::max<std::uint64_t>(memory_bytes / kBytesEach, 128);
  if (!is_last_pass && entries > std::min(room, kWithinCache)) return false;
  capacity_ = std::min({sightings + entries, room, std::uint64_t{1} << 30});
  slots_.assign(std::bit_ceil(2 * capacity_ + 1), 0);
  sums_.clear();
  sums_.reserve(capacity_);

  // Most moves are played once. A first pass spares them the work of being added up.
  const bool sifts =
      limits_.min_games > 1 && entries == 0 && limits_.min_share == 0 && !limits_.first_input_wins;
  if (sifts) count_roughly(from, bucket, sightings);
  const std::uint64_t enough = std::min<std::uint64_t>(limits_.min_games, 255);

  bool fits = true;
  std::uint64_t sifted = 0;
  for (const Sightings& some : from.sightings) {
    some.for_each(bucket, [&](const Sighting& seen, const PackedPlace& place) {
      if (sifts && rough_count(seen) < enough && seen.code != 0) {
        ++sifted;
      } else if (Entry* sum = find_or_add(seen.key, place, seen.code, seen.source)) {
        sum->mover = seen.mover;
        if (seen.code != 0) count_game(seen, sum->facts);
      } else {
        fits = false;
      }
    });
  }
  from.entries.for_each(bucket, [&](const Entry& entry) {
    Entry* sum = find_or_add(entry.key, entry.place, entry.code, entry.source);
    fits &= sum != nullptr;
    if (sum == nullptr) return;
    sum->mover = std::max(sum->mover, entry.mover);  // A Polyglot entry does not know it.
    sum->facts.merge(entry.facts, sum->mover);
  });
  if (fits) dropped_.by_games += sifted;
  return fits;
}

void Merger::count_roughly(const Gathered& from, std::size_t bucket, std::uint64_t sightings) {
  rough_counts_.assign(std::bit_ceil(std::min(4 * sightings, limits_.memory_bytes / 8) + 1), 0);
  for (const Sightings& some : from.sightings) {
    some.for_each(bucket, [&](const Sighting& seen, const PackedPlace&) {
      std::uint8_t& count = rough_count(seen);
      count += count < 255 ? 1 : 0;
    });
  }
}

inline std::uint8_t& Merger::rough_count(const Sighting& seen) {
  return rough_counts_[hash_of_move(seen.key, seen.code) & (rough_counts_.size() - 1)];
}

inline Entry* Merger::find_or_add(BookKey key, const PackedPlace& place, std::uint16_t code,
                                  std::uint16_t source) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = hash_of_move(key, code) & mask;
  for (; slots_[slot] != 0; slot = (slot + 1) & mask) {
    Entry& sum = sums_[slots_[slot] - 1];
    if (sum.key == key && sum.code == code && sum.source == source && sum.place == place)
      return &sum;
  }
  if (sums_.size() == capacity_) return nullptr;
  Entry& added = sums_.emplace_back(blank_);
  added.key = key;
  added.place = place;
  added.code = code;
  added.source = source;
  slots_[slot] = sums_.size();
  return &added;
}

/// Keys are spread evenly, so dealing them out by their next bits leaves little to compare.
void Merger::sort(int shared_bits) {
  const int bits = static_cast<int>(std::bit_width(sums_.size() | 1));
  const auto pile_of = [&](const Entry& sum) { return sum.key << shared_bits >> (64 - bits); };
  std::vector<std::uint32_t>& starts = slots_;
  starts.assign((std::size_t{1} << bits) + 1, 0);
  for (const Entry& sum : sums_) ++starts[pile_of(sum)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  order_.resize(sums_.size());
  for (const Entry& sum : sums_) order_[--starts[pile_of(sum)]] = {sum.key, &sum};

  const auto precedes = [](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    return std::tie(a.second->place, a.second->source, a.second->code) <
           std::tie(b.second->place, b.second->source, b.second->code);
  };
  for (std::size_t i = 1; i < order_.size(); ++i) {
    if (order_[i - 1].first < order_[i].first) continue;
    const std::size_t pile = pile_of(*order_[i].second);
    std::sort(order_.begin() + starts[pile], order_.begin() + starts[pile + 1], precedes);
    i = starts[pile + 1];
  }
}

void Merger::filter() {
  for (auto first = order_.begin(); first != order_.end();) {
    // The first input with a move here leads. A bare position stays only if none has one.
    const Entry* lead = first->second;
    auto last = first;
    std::uint64_t total = 0;
    for (; last != order_.end() && last->first == lead->key && last->second->place == lead->place;
         ++last) {
      if (lead->code == 0) lead = last->second;
      if (last->second->source == lead->source) total += last->second->facts.games();
    }
    for (; first != last; ++first) {
      const Entry& sum = *first->second;
      const std::uint64_t games = sum.facts.games();
      if (sum.source != lead->source || (sum.code == 0 && first + 1 != last)) continue;
      const bool is_counted = games > 0 && !sum.facts.weight;
      if (is_counted && games < limits_.min_games) {
        dropped_.by_games += games;
      } else if (is_counted && limits_.min_share > 0 &&
                 static_cast<double>(games) / static_cast<double>(total) < limits_.min_share) {
        dropped_.by_share += games;
      } else {
        kept_.push_back(sum);
        if (!limits_.first_input_wins) continue;
        // The book remembers every input's learnt games, so it must keep what they taught.
        for (const auto& [key, other] : std::span{first + 1, last}) {
          if (other->code != sum.code) continue;
          kept_.back().facts.played += other->facts.played;
          kept_.back().facts.half_points += other->facts.half_points;
        }
      }
    }
  }
}

}  // namespace banyan
