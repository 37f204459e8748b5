#include "banyan/eval/builtin.hpp"

#include <cstdlib>

#include "banyan/base/error.hpp"
#include "banyan/eval/final_leaf.hpp"

// SSE4 gains nothing here over the baseline, and each target costs build time.
#define HWY_DISABLED_TARGETS \
  (HWY_SSE4 | HWY_AVX3_DL | HWY_RVV | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_TARGET_INCLUDE "eval/builtin.cpp"
#include <hwy/foreach_target.h>

#include "eval/quiescence-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace banyan::net::HWY_NAMESPACE {

/// The network in integers, which makes it exact on every instruction set.
struct IntegerJudge {
  static constexpr Tag<std::int16_t> d{};
  static constexpr int kLanes = MaxLanes(d);

  /// What activity adds to the neurons that see it.
  struct Inputs {
    hn::Vec<Tag<std::int16_t>> sums[kActivityWidth / kLanes];
  };

  [[nodiscard]] HWY_INLINE Inputs inputs(const auto& activity, std::size_t place) const {
    Inputs result{};
    activity.for_each_input(place, [&](std::size_t feature) HWY_ATTR {
      for (int i = 0; i < kActivityWidth; i += kLanes) {
        auto& sum = result.sums[i / kLanes];
        sum = Add(sum, Load(d, &weights.activity[feature][i]));
      }
    });
    return result;
  }

  /// The output layer: a weighted sum of clipped, squared neurons.
  HWY_INLINE int operator()(const Node<std::int16_t>& node, const Inputs& inputs, Head head) const {
    const Color us = node.position.side_to_move();
    const hn::RepartitionToWide<Tag<std::int16_t>> wide;
    auto sum = Zero(wide), other_sum = Zero(wide);
    const auto add = [&](auto neurons, const std::int16_t* output) HWY_ATTR {
      const auto clipped = Min(Max(neurons, Zero(d)), Set(d, kNeuronOne));
      sum = ReorderWidenMulAccumulate(wide, Mul(clipped, clipped), Load(d, output), sum, other_sum);
    };
    const auto& output = weights.output[output_layer(node.position, head)];
    for (int i = 0; i < kActivityWidth; i += kLanes) {
      add(Add(Load(d, &node.sums[us][i]), inputs.sums[i / kLanes]), &output[0][i]);
    }
    for (int i = kActivityWidth; i < kWidth; i += kLanes) {
      add(Load(d, &node.sums[us][i]), &output[0][i]);
    }
    for (int i = 0; i < kWidth; i += kLanes) add(Load(d, &node.sums[~us][i]), &output[1][i]);
    constexpr int kPerCentipawn = kNeuronOne * kNeuronOne * kOutputCentipawn;
    return node.material + GetLane(SumOfLanes(wide, Add(sum, other_sum))) / kPerCentipawn;
  }

  const Weights<std::int16_t>& weights;
};

/// Stockfish's scores flatter the side to move. Without this correction, expanding a leaf would
/// lower its score on average, and leaves at odd and even plies could not be compared.
constexpr int kSideToMoveBias = 8;

HWY_FLATTEN void score_moves(const Position& position, const MoveList& moves,
                             std::span<Leaf> leaves) {
  IntegerJudge judge{embedded_weights()};
  Quiescence quiescence{judge.weights, judge, position, moves};
  std::array<Verdict, MoveList::kCapacity> verdicts;
  quiescence.guess(verdicts);
  quiescence.refine(verdicts);
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const auto [score, source] = verdicts[i];
    const int bias = source == Verdict::kForeseen ? 0 : kSideToMoveBias;
    leaves[i] = source == Verdict::kFinal ? *final_leaf(position.after(moves[i]))
                                          : Leaf::estimate(score - bias);
  }
}

}  // namespace banyan::net::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace banyan {
namespace net {
namespace {

using Kernel = void (*)(const Position&, const MoveList&, std::span<Leaf>);

/// Null if the build or the CPU lacks the set.
Kernel kernel_for(InstructionSet set) {
  const auto if_supported = [](std::int64_t target, Kernel kernel) {
    return (hwy::SupportedTargets() & target) != 0 ? kernel : nullptr;
  };
  if (set == InstructionSet::kAvx512) return if_supported(HWY_AVX3, HWY_CHOOSE_AVX3(score_moves));
  if (set == InstructionSet::kAvx2) return if_supported(HWY_AVX2, HWY_CHOOSE_AVX2(score_moves));
  return &HWY_STATIC_DISPATCH(score_moves);
}

class BuiltinEvaluator final : public Evaluator {
 public:
  explicit BuiltinEvaluator(InstructionSet set) : kernel_{kernel_for(set)} {}

  /// The number is the version of the code: raise it when the same weights give other scores.
  [[nodiscard]] std::string name() const override {
    return std::string{"builtin-1-"}.append(embedded_weights_hash());
  }
  void score_moves(const Position& position, const MoveList& moves,
                   std::span<Leaf> leaves) override {
    kernel_(position, moves, leaves);
  }

 private:
  Kernel kernel_;
};

}  // namespace
}  // namespace net

std::vector<InstructionSet> available_instruction_sets() {
  std::vector sets{InstructionSet::kBaseline, InstructionSet::kAvx2, InstructionSet::kAvx512};
  std::erase_if(sets, [](InstructionSet set) { return net::kernel_for(set) == nullptr; });
  return sets;
}

InstructionSet instruction_set_cap() {
  const char* const variable = std::getenv("BANYAN_SIMD");
  const std::string_view name = variable == nullptr ? "" : variable;
  if (name == "baseline") return InstructionSet::kBaseline;
  if (name == "avx2") return InstructionSet::kAvx2;
  if (name == "avx512" || name.empty()) return InstructionSet::kAvx512;
  throw bad_input("BANYAN_SIMD names no instruction set", "Set it to baseline, avx2 or avx512.");
}

std::unique_ptr<Evaluator> make_builtin_evaluator(InstructionSet cap) {
  std::vector<InstructionSet> sets = available_instruction_sets();
  std::erase_if(sets, [cap](InstructionSet set) { return set > cap; });
  return std::make_unique<net::BuiltinEvaluator>(sets.back());
}

}  // namespace banyan
#endif
