// Fits the network to labelled shards, and writes it in integers. train.py runs this.

#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <memory>
#include <numeric>
#include <random>

#include "banyan/base/error.hpp"
#include "model.hpp"
#include "samples.hpp"

namespace banyan::training {
namespace {

constexpr std::size_t kBatch = 256;  // Positions.
constexpr float kPeakRate = 1.2e-3F;
constexpr float kDecay = 0.03F;
constexpr float kRankingWeight = 2.5F;
constexpr float kTemperature = 20;         // Centipawns.
constexpr float kOutlier = 50;             // Centipawns of error, past which the loss is linear.
constexpr float kSquash = 800;             // The score that is halved.
constexpr std::size_t kAlwaysTrained = 7;  // The best moves. A quarter of the others join them.

/// Shrinks large scores, whose exact size matters little.
float squashed(float centipawns) { return centipawns / (1 + std::abs(centipawns) / kSquash); }

void softmax(std::vector<float>& scores) {
  const float best = std::ranges::max(scores);
  for (float& score : scores) score = std::exp(std::max((score - best) / kTemperature, -30.0F));
  const float sum = std::reduce(scores.begin(), scores.end());
  for (float& score : scores) score /= sum;
}

/// The loss is a Huber loss on each score, plus a cross-entropy on the choice among the moves.
std::vector<float> loss_slopes(const std::vector<float>& scores, std::vector<float> wanted) {
  std::vector<float> slopes(scores.size()), ours(scores.size());
  for (std::size_t i = 0; i < scores.size(); ++i) {
    ours[i] = squashed(scores[i]);
    wanted[i] = squashed(wanted[i]);
    slopes[i] = std::clamp((ours[i] - wanted[i]) / kOutlier, -1.0F, 1.0F) / scores.size();
  }
  softmax(ours);
  softmax(wanted);
  for (std::size_t i = 0; i < scores.size(); ++i) {
    slopes[i] += kRankingWeight * (ours[i] - wanted[i]);
    slopes[i] /= 1 + std::abs(scores[i]) / kSquash;
  }
  return slopes;
}

/// Adam with weight decay.
class Optimiser {
 public:
  void step(Weights& weights, float rate) {
    constexpr float kLimit = 2;  // So that no sum of rows overflows 16 bits.
    const auto w = numbers(weights), g = numbers(*gradient_), m = numbers(*mean_),
               v = numbers(*square_);
    for (std::size_t i = 0; i < w.size(); ++i) {
      m[i] += 0.1F * (g[i] - m[i]);
      v[i] += 0.002F * (g[i] * g[i] - v[i]);
      w[i] -= rate * (m[i] / std::sqrt(v[i] + 1e-6F) + kDecay * w[i]);
      w[i] = std::min(std::max(w[i], -kLimit), kLimit);
      g[i] = 0;
    }
  }
  Weights& gradient() { return *gradient_; }

 private:
  std::unique_ptr<Weights> gradient_ = std::make_unique<Weights>();
  std::unique_ptr<Weights> mean_ = std::make_unique<Weights>();
  std::unique_ptr<Weights> square_ = std::make_unique<Weights>();
};

void learn(const Sample& sample, Model& model, Weights& gradient, std::mt19937_64& rng) {
  std::vector<Move> moves;
  std::vector<float> wanted;
  moves.reserve(sample.labels.size());
  wanted.reserve(sample.labels.size());
  const std::size_t offset = rng();
  for (std::size_t i = 0; i < sample.labels.size(); ++i) {
    if (i >= kAlwaysTrained && (i + offset) % 4 != 0) continue;
    moves.push_back(sample.labels[i].move);
    wanted.push_back(sample.labels[i].centipawns);
  }
  const Model::Scores& scores = model.forward(unpack(sample.position), moves);
  model.backward({loss_slopes(scores.guessed, wanted), loss_slopes(scores.refined, wanted)},
                 gradient);
}

/// How the network's first choice fares, in positions that are not yet decided.
std::string report(std::span<const Sample> samples, Model& model) {
  double count = 0, agreed = 0, lost = 0, error = 0;
  std::vector<Move> moves;

  for (const Sample& sample : samples) {
    const int best = sample.labels[0].centipawns;
    if (std::abs(best) > 300) continue;
    moves.clear();
    for (const Label& label : sample.labels) moves.push_back(label.move);
    const std::vector<float>& scores = model.forward(unpack(sample.position), moves).refined;
    // The last of equals, so that a tie does not profit from the order of the labels.
    const auto choice = std::max_element(scores.rbegin(), scores.rend());
    const int label = sample.labels[scores.rend() - choice - 1].centipawns;
    count += 1;

    agreed += label == best;
    lost += std::min(best - label, 100);
    error += std::abs(squashed(*choice) - squashed(best));
  }
  return fmt::format("same move {:.2f}%, loses {:.2f} cp, score off by {:.1f} cp",
                     100 * agreed / count, lost / count, error / count);
}

void write_integers(Weights& weights, const std::filesystem::path& file) {
  const auto integers = std::make_unique<net::Weights<std::int16_t>>();
  const auto from = numbers(weights);
  const auto to = numbers(*integers);
  constexpr std::size_t kFirstOutput = offsetof(Weights, output) / sizeof(float);
  for (std::size_t i = 0; i < from.size(); ++i) {
    to[i] = std::lround(
        from[i] * (i < kFirstOutput ? net::kNeuronOne : net::kOutputCentipawn * kCentipawnsPerOne));
  }
  integers->activity[net::kNoFeature] = {};
  std::ofstream out{file, std::ios::binary};
  out.write(reinterpret_cast<const char*>(to.data()), to.size_bytes());
  if (!out.flush()) throw system_error(file, "write");
}

void fit(std::vector<Sample>& samples, std::span<const Sample> held_out, int epochs,
         const std::filesystem::path& file) {
  std::mt19937_64 rng{1};
  auto weights = std::make_unique<Weights>();
  for (float& weight : numbers(*weights)) {
    weight = std::uniform_real_distribution{-0.03F, 0.03F}(rng);
  }
  weights->bias.fill(0.3F);
  Model model{*weights};
  Optimiser optimiser;
  std::size_t seen = 0;
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    std::ranges::shuffle(samples, rng);
    for (const Sample& sample : samples) {
      __builtin_prefetch(samples[(seen + 2) % samples.size()].labels.data());
      learn(sample, model, optimiser.gradient(), rng);
      if (++seen % kBatch != 0) continue;
      const float progress = static_cast<float>(seen) / samples.size() / epochs;
      optimiser.step(*weights, kPeakRate * std::min(50 * progress, 1 - progress));
    }
    write_integers(*weights, file);
    fmt::print("epoch {}, held out: {}\n", epoch, report(held_out, model));
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace banyan::training

int main(int argc, char** argv) {
  using namespace banyan::training;
  try {
    if (argc < 5) {
      throw banyan::bad_input("usage: banyan_fit WEIGHTS EPOCHS HELD_OUT_SHARD SHARD...");
    }
    std::vector<Sample> held_out, samples;
    read_shard(argv[3], held_out);
    for (int i = 4; i < argc; ++i) read_shard(argv[i], samples);
    fit(samples, held_out, std::stoi(argv[2]), argv[1]);
  } catch (const std::exception& error) {
    fmt::print(stderr, "banyan_fit: {}\n", error.what());
    return 1;
  }
}
