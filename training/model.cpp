#include "model.hpp"

#include <cmath>

#include "banyan/eval/final_leaf.hpp"

namespace banyan::training {
namespace {

using net::kWidth;

using Row = net::Row<float, kWidth>;

float clipped(float neuron) { return std::min(std::max(neuron, 0.0F), 1.0F); }

/// Adds `sign` times the start of `slopes` to the `rows` that `features` name. The copy of `slopes`
/// cannot alias a row, so it stays in registers.
template <class Rows>
void spread(const Row slopes, float sign, const net::Features& features, Rows& rows) {
  for (const int feature : features) {
    auto& row = rows[feature];
    for (std::size_t i = 0; i < row.size(); ++i) row[i] += sign * slopes[i];
  }
}

/// The squares whose inputs differ between two positions, in the view of `player`.
Bitboard changed_squares(const Position& one, const Position& other, Color player) {
  if (net::View{one, player} != net::View{other, player}) return kEverySquare;
  Bitboard changed = one.pieces(kWhite) ^ other.pieces(kWhite);
  for (const PieceType type : {kPawn, kKnight, kBishop, kRook, kQueen, kKing}) {
    changed |= one.pieces(type) ^ other.pieces(type);
  }
  return changed;
}

}  // namespace

int Model::operator()(const Node& node, const Inputs& activity, net::Head head) {
  Judged& judged = judged_.emplace_back(node.position, node.sums, activity,
                                        net::output_layer(node.position, head));
  const Color us = node.position.side_to_move();
  alignas(64) net::Row<float, net::kActivityWidth> active;
  net::HWY_NAMESPACE::add_rows(node.sums[us].data(), weights_.activity, activity, active);
  std::ranges::copy(active, judged.sums[us].begin());

  const auto& output = weights_.output[judged.layer];
  float sum = 0;
  for (int i = 0; i < kWidth; ++i) {
    const float ours = clipped(judged.sums[us][i]), theirs = clipped(node.sums[~us][i]);
    sum += ours * ours * output[0][i] + theirs * theirs * output[1][i];
  }
  return node.material + static_cast<int>(kCentipawnsPerOne * sum);
}

HWY_FLATTEN const Model::Scores& Model::forward(const Position& position,
                                                std::span<const Move> moves) {
  root_ = position;
  judged_.clear();
  guessed_.resize(moves.size());
  net::HWY_NAMESPACE::Quiescence quiescence{weights_, *this, position, moves};
  quiescence.guess(guessed_);
  refined_ = guessed_;
  quiescence.refine(refined_);
  scores_.guessed.resize(moves.size());
  scores_.refined.resize(moves.size());
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (guessed_[i].source == Verdict::kForeseen) guessed_[i] = refined_[i];  // A check.
    scores_.guessed[i] = -guessed_[i].score;
    scores_.refined[i] = -refined_[i].score;
  }
  return scores_;
}

HWY_FLATTEN void Model::backward(const Scores& slopes, Weights& gradient) {
  for (std::size_t i = 0; i < guessed_.size(); ++i) {
    if (guessed_[i].source >= 0) judged_[guessed_[i].source].slope += slopes.guessed[i];
    if (refined_[i].source >= 0) judged_[refined_[i].source].slope += slopes.refined[i];
  }
  // All nodes share most men with the root, so those rows are visited once.
  std::array<Row, 2> shared{};
  for (const Judged& judged : judged_) {
    if (judged.slope == 0) continue;
    const Position& position = judged.position;
    const Color us = position.side_to_move();
    const float slope = us == root_.side_to_move() ? judged.slope : -judged.slope;

    for (const Color player : {kWhite, kBlack}) {
      const Row& output = weights_.output[judged.layer][player != us];
      Row& output_gradient = gradient.output[judged.layer][player != us];
      Row inner;
      for (int i = 0; i < kWidth; ++i) {
        const float neuron = clipped(judged.sums[player][i]);
        output_gradient[i] += slope * neuron * neuron;
        inner[i] = neuron < 1 ? 2 * slope * neuron * output[i] : 0;
        shared[player][i] += inner[i];
      }
      if (player == us) spread(inner, 1, judged.activity, gradient.activity);
      const Bitboard changed = changed_squares(root_, position, player);
      spread(inner, 1, net::placement(position, player, changed), gradient.placement);
      spread(inner, -1, net::placement(root_, player, changed), gradient.placement);
    }
  }
  for (const Color player : {kWhite, kBlack}) {
    spread(shared[player], 1, net::placement(root_, player), gradient.placement);
    for (int i = 0; i < kWidth; ++i) gradient.bias[i] += shared[player][i];
  }
}

}  // namespace banyan::training
