// Measures the embedded network on the positions of a shard.

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "banyan/base/error.hpp"
#include "banyan/eval/builtin.hpp"
#include "samples.hpp"

namespace banyan::training {
namespace {

constexpr int kFewestMen = 20;  // Openings and middlegames.

/// Of processor time, in the best of several passes.
double nanoseconds_a_move(Evaluator& evaluator, const std::vector<Position>& positions) {
  std::vector<MoveList> moves;
  double count = 0;
  for (const Position& position : positions)
    count += moves.emplace_back(legal_moves(position)).size();
  std::array<Leaf, MoveList::kCapacity> leaves;
  std::array<std::clock_t, 3> passes;
  for (std::clock_t& ticks : passes) {
    const std::clock_t start = std::clock();
    for (std::size_t i = 0; i < positions.size(); ++i) {
      evaluator.score_moves(positions[i], moves[i], std::span{leaves}.first(moves[i].size()));
    }
    ticks = std::clock() - start;
  }
  return 1e9 * std::ranges::min(passes) / CLOCKS_PER_SEC / count;
}

std::pair<Move, int> best_move(Evaluator& evaluator, const Position& position,
                               const MoveList& moves) {
  std::vector<Leaf> leaves(moves.size());
  evaluator.score_moves(position, moves, leaves);
  const auto best = std::ranges::min_element(leaves, {}, &Leaf::score);
  return {moves[best - leaves.begin()], -best->score()};
}

/// How much the best move's score falls, on average, when its replies are scored in turn.
double parity_bias(Evaluator& evaluator, const std::vector<Position>& positions) {
  double sum = 0, count = 0;
  for (const Position& position : positions) {
    const auto [move, score] = best_move(evaluator, position, legal_moves(position));
    const Position child = position.after(move);
    const MoveList replies = legal_moves(child);
    if (replies.empty() || std::abs(score) > 300) continue;
    sum += std::clamp(score + best_move(evaluator, child, replies).second, -100, 100);
    count += 1;
  }
  return sum / count;
}

void measure(const std::filesystem::path& shard) {
  std::vector<Sample> samples;
  read_shard(shard, samples);
  std::vector<Position> positions;
  for (const Sample& sample : samples) {
    const Position position = unpack(sample.position);
    if (std::popcount(position.occupied()) >= kFewestMen) positions.push_back(position);
  }
  fmt::print("a best move loses {:.1f} cp when it is expanded\n",
             parity_bias(*make_builtin_evaluator(), positions));
  constexpr std::array kNames{"baseline", "AVX2", "AVX-512"};
  for (const InstructionSet set : available_instruction_sets()) {
    fmt::print("{}: {:.0f} ns a move\n", kNames[static_cast<int>(set)],
               nanoseconds_a_move(*make_builtin_evaluator(set), positions));
  }
}

}  // namespace
}  // namespace banyan::training

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw banyan::bad_input("usage: banyan_measure SHARD");
    banyan::training::measure(argv[1]);
  } catch (const std::exception& error) {
    fmt::print(stderr, "banyan_measure: {}\n", error.what());
    return 1;
  }
}
