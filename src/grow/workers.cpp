#include "banyan/grow/workers.hpp"

#include <utility>

namespace banyan {

Workers::Workers(int count, const Scoring& scoring, bool chess960,
                 std::optional<Seconds> engine_timeout, const std::function<bool()>& is_stopped)
    : work_{.workers = static_cast<std::uint64_t>(count)} {
  const auto run = [=, this] {
    try {
      serve(*make_evaluator(scoring, chess960, {engine_timeout, abandon_.get_token()}));
    } catch (const SearchAbandoned&) {
      return;
    } catch (...) {
      const std::scoped_lock lock{mutex_};
      if (!failure_) failure_ = std::current_exception();
      has_news_.notify_all();
    }
  };
  try {
    for (int i = 0; i < count; ++i) threads_.emplace_back(run);
    await_start(count, is_stopped);
  } catch (...) {
    abandon();
    throw;
  }
}

void Workers::await_start(int count, const std::function<bool()>& is_stopped) {
  constexpr Seconds kBetweenLooks{0.1};
  std::unique_lock lock{mutex_};
  while (!has_news_.wait_for(lock, kBetweenLooks, [&] { return started_ == count || failure_; })) {
    if (is_stopped()) return;
  }
  if (failure_) std::rethrow_exception(failure_);
}

std::optional<std::string> Workers::name() const {
  const std::scoped_lock lock{mutex_};
  return name_;
}

void Workers::serve(Evaluator& evaluator) {
  const std::stop_token token = abandon_.get_token();
  std::unique_lock lock{mutex_};
  ++started_;
  name_ = evaluator.name();
  has_news_.notify_all();
  while (has_buds_.wait(lock, token, [&] { return !waiting_.empty(); }) &&
         !token.stop_requested()) {
    Searched searched{waiting_.front()};
    waiting_.pop_front();
    lock.unlock();

    const auto start = Clock::now();
    const Position position = unpack(searched.bud.position);
    const MoveList moves = legal_moves(position);
    searched.move_count = static_cast<std::uint8_t>(moves.size());
    evaluator.score_moves(position, moves, std::span{searched.storage}.first(moves.size()));

    lock.lock();
    finished_.push_back(searched);
    work_.busy += Clock::now() - start;
    ++work_.searched;
    if (--load_ == 0) has_news_.notify_all();
  }
}

void Workers::give(std::span<const Bud> buds) {
  if (buds.empty()) return;
  const std::scoped_lock lock{mutex_};
  waiting_.insert(waiting_.end(), buds.begin(), buds.end());
  load_ += buds.size();
  has_buds_.notify_all();
}

std::vector<Bud> Workers::take_back(std::size_t count) {
  const std::scoped_lock lock{mutex_};
  const auto first = waiting_.end() - static_cast<std::ptrdiff_t>(std::min(count, waiting_.size()));
  std::vector<Bud> buds(first, waiting_.end());
  waiting_.erase(first, waiting_.end());
  load_ -= buds.size();
  return buds;
}

std::vector<Searched> Workers::collect() {
  const std::scoped_lock lock{mutex_};
  return std::exchange(finished_, {});
}

std::size_t Workers::load() const {
  const std::scoped_lock lock{mutex_};
  return load_;
}

void Workers::wait(Seconds time, bool until_idle) {
  std::unique_lock lock{mutex_};
  has_news_.wait_for(lock, time, [&] { return until_idle && load_ == 0; });
}

bool Workers::has_failed() const {
  const std::scoped_lock lock{mutex_};
  return failure_ != nullptr;
}

void Workers::check() const {
  const std::scoped_lock lock{mutex_};
  if (failure_) std::rethrow_exception(failure_);
}

void Workers::abandon() {
  abandon_.request_stop();
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
}

ScorerWork Workers::work() const {
  const std::scoped_lock lock{mutex_};
  return work_;
}

}  // namespace banyan
