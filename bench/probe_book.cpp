// Prints the microseconds that a warm probe takes, along lines played from the book by weight.

#include <fmt/format.h>

#include <random>

#include "banyan/base/error.hpp"
#include "banyan/base/units.hpp"
#include "banyan/book/book.hpp"

int main(int argc, char** argv) try {
  using namespace banyan;
  const auto book = open_book(argc > 1 ? argv[1] : "");
  std::mt19937_64 random{1};
  std::vector<BookPosition> places(1);
  constexpr std::size_t kProbes = 50'000;
  while (places.size() < kProbes) {
    const BookNode node = book->probe(places.back());
    std::vector<double> weights;
    for (const BookMove& move : node.moves)
      weights.push_back(static_cast<double>(*move.weight) + 1e-9);
    std::discrete_distribution<std::size_t> choose{weights.begin(), weights.end()};
    const bool starts_anew = node.moves.empty() || places.size() % 40 == 0;
    places.push_back(starts_anew ? BookPosition{}
                                 : node.place.after(node.moves[choose(random)].move));
  }
  const auto start = Clock::now();
  std::size_t moves = 0;
  for (const BookPosition& place : places) moves += book->probe(place).moves.size();
  fmt::print("{{\"microseconds\": {}, \"moves\": {}}}\n",
             Seconds{Clock::now() - start}.count() * 1e6 / kProbes, moves);
} catch (...) {
  std::fputs(banyan::current_error().what(), stderr);
  return 2;
}
