#include "banyan/cluster/router.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace banyan {
namespace {

// A letter is a word of tidings, and then parcels, each after a word that holds its size and,
// in the low bits, its rank.
constexpr int kRankBits = 16;

void append(Comm::Letter& letter, Router::Bytes bytes) {
  const std::size_t end = letter.bytes.size();
  letter.bytes.resize(end + bytes.size());
  std::memcpy(&letter.bytes[end], bytes.data(), bytes.size());
}

void append(Comm::Letter& letter, std::uint64_t word) {
  append(letter, std::as_bytes(std::span{&word, 1}));
}

std::uint64_t take_word(Router::Bytes& bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes.data(), sizeof word);
  bytes = bytes.subspan(sizeof word);
  return word;
}

/// The smallest base that needs no more hops than the largest one allowed.
int base_for(int ranks, int largest) {
  int hops = 1;
  while (std::pow(largest, hops) < ranks) ++hops;
  int base = 2;
  while (std::pow(base, hops) < ranks) ++base;
  return base;
}

int fan_out(const Comm& comm, Load load) {
  constexpr int kForLightMail = 3;
  return load == Load::kLight ? std::min(comm.limits().fan_out, kForLightMail)
                              : comm.limits().fan_out;
}

}  // namespace

Router::Router(const Comm& comm, Load load)
    : comm_{comm}, base_{base_for(comm.size(), fan_out(comm, load) + 1)}, out_(base_ - 1) {
  const int size = comm.size();
  for (int stride = 1; stride < size; stride *= base_) {
    Hop& hop = hops_.emplace_back(Hop{stride});
    for (int step = stride; step < std::min(size, stride * base_); step += stride) {
      hop.in.push_back({static_cast<Rank>((comm.rank() + size - step) % size)});
    }
  }
}

Router::Tidings Router::route(std::vector<Parcel>& parcels, Tidings tidings) {
  for (Hop& hop : hops_) {
    pack(hop, parcels, tidings);
    comm_.swap_letters(std::span{out_}.first(hop.in.size()), hop.in);
    unpack(hop, parcels, tidings);
  }
  return tidings;
}

void Router::pack(const Hop& hop, std::vector<Parcel>& parcels, Tidings tidings) {
  int peer = comm_.rank();
  for (Comm::Letter& letter : out_) {
    peer = (peer + hop.stride) % comm_.size();
    letter.peer = static_cast<Rank>(peer);
    letter.bytes.resize(Comm::Letter::kReserved);
    append(letter, 2 * tidings.signal + (tidings.is_thick ? 1 : 0));
  }
  std::size_t staying = 0;
  for (const Parcel& parcel : parcels) {
    const int distance = (parcel.to + comm_.size() - comm_.rank()) % comm_.size();
    const int digit = distance / hop.stride % base_;
    if (digit == 0) {
      parcels[staying++] = parcel;
      continue;
    }
    append(out_[digit - 1], parcel.bytes.size() << kRankBits | parcel.to);
    append(out_[digit - 1], parcel.bytes);
  }
  parcels.resize(staying);
}

void Router::unpack(const Hop& hop, std::vector<Parcel>& parcels, Tidings& tidings) {
  for (const Comm::Letter& letter : hop.in) {
    Bytes rest = Bytes{letter.bytes}.subspan(Comm::Letter::kReserved);
    const std::uint64_t theirs = take_word(rest);
    tidings.signal = std::max(tidings.signal, static_cast<std::uint16_t>(theirs / 2));
    tidings.is_thick |= theirs % 2 != 0;
    while (!rest.empty()) {
      const std::uint64_t label = take_word(rest);
      parcels.push_back({static_cast<Rank>(label), rest.first(label >> kRankBits)});
      rest = rest.subspan(label >> kRankBits);
    }
  }
}

}  // namespace banyan
