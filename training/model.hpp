#pragma once

#include <span>
#include <vector>

#define HWY_COMPILE_ONLY_STATIC
#include "eval/quiescence-inl.hpp"

namespace banyan::training {

using Weights = net::Weights<float>;
using net::HWY_NAMESPACE::Verdict;
using Node = net::HWY_NAMESPACE::Node<float>;

/// The unit of an output weight in training.
inline constexpr float kCentipawnsPerOne = 200;

/// The weights as one run of numbers.
template <class T>
auto numbers(net::Weights<T>& weights) {
  return std::span{reinterpret_cast<T*>(&weights), sizeof(weights) / sizeof(T)};
}

/// The network in floating point. It scores moves through the evaluator's own search, and
/// remembers the position that decided each score, which is where the gradient goes.
class Model {
 public:
  explicit Model(const Weights& weights) : weights_{weights} {}

  /// The mover's score for each move: as guessed, and in the end.
  struct Scores {
    std::vector<float> guessed, refined;
  };
  const Scores& forward(const Position& position, std::span<const Move> moves);
  /// Adds to `gradient`, given the slope of the loss at each score of the last `forward`.
  void backward(const Scores& slopes, Weights& gradient);

  // As the search's judge.
  using Inputs = net::Features;
  static Inputs inputs(const auto& activity, std::size_t place) {
    Inputs features;
    activity.for_each_input(place, [&](int feature) {
      if (feature != net::kNoFeature) features(feature);
    });
    return features;
  }
  int operator()(const Node& node, const Inputs& activity, net::Head head);

 private:
  struct Judged {
    Position position;
    std::array<net::Row<float, net::kWidth>, 2> sums;  ///< With the activity added.
    net::Features activity;
    int layer;
    float slope = 0;  ///< Of the loss, against this node's score for the root's mover.
  };

  const Weights& weights_;
  Position root_ = Position::start();
  std::vector<Judged> judged_;
  std::vector<Verdict> guessed_, refined_;
  Scores scores_;
};

}  // namespace banyan::training
