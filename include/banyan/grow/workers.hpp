#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "banyan/eval/make_evaluator.hpp"
#include "banyan/grow/scorer.hpp"

namespace banyan {

/// A bud with the scores of its moves.
struct Searched {
  Bud bud;
  std::uint8_t move_count;
  std::array<Leaf, 218> storage;

  [[nodiscard]] std::span<const Leaf> leaves() const { return {storage.data(), move_count}; }
};

/// A rank's slow evaluators, each on a thread of its own, and the queue that feeds them.
class Workers {
 public:
  /// Returns once all have started, or throws why one has not. `is_stopped` cuts the wait short.
  Workers(int count, const Scoring& scoring, bool chess960, std::optional<Seconds> engine_timeout,
          const std::function<bool()>& is_stopped);
  ~Workers() { abandon(); }

  /// What the evaluators call themselves, once one has started.
  [[nodiscard]] std::optional<std::string> name() const;
  void give(std::span<const Bud> buds);
  /// Removes up to `count` of the buds that no worker has begun.
  [[nodiscard]] std::vector<Bud> take_back(std::size_t count);
  /// What has been finished since the last call.
  [[nodiscard]] std::vector<Searched> collect();
  /// Buds that were given and are not finished.
  [[nodiscard]] std::size_t load() const;
  /// Sleeps for `time`, or with `until_idle` no longer than there is a load.
  void wait(Seconds time, bool until_idle);
  [[nodiscard]] bool has_failed() const;
  /// Throws what a worker has thrown, if one has.
  void check() const;
  /// Ends all searches and engines, for good.
  void abandon();
  [[nodiscard]] ScorerWork work() const;

 private:
  void await_start(int count, const std::function<bool()>& is_stopped);
  void serve(Evaluator& evaluator);

  mutable std::mutex mutex_;
  std::condition_variable_any has_buds_;
  std::condition_variable has_news_;
  std::deque<Bud> waiting_;
  std::vector<Searched> finished_;
  std::size_t load_ = 0;
  int started_ = 0;
  std::optional<std::string> name_;
  ScorerWork work_;
  std::exception_ptr failure_;
  std::stop_source abandon_;
  std::vector<std::thread> threads_;
};

}  // namespace banyan
