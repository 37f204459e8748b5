#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "banyan/uci/go.hpp"

namespace banyan {

/// Once `stop` fires or the search has lasted `limit`, calls `ring` every few milliseconds, with
/// the time since it first did, for as long as this object lives.
class Alarm {
 public:
  Alarm(const Go& go, std::optional<Seconds> limit, const std::stop_token& stop,
        const std::function<void(Seconds)>& ring)
      : thread_{[&go, limit, stop, ring](const std::stop_token& ended) {
          std::mutex mutex;
          std::unique_lock lock{mutex};
          std::condition_variable_any sleep;
          for (std::optional<Seconds> first; !ended.stop_requested();) {
            if (!first && (stop.stop_requested() || (limit && go.elapsed() >= *limit))) {
              first = go.elapsed();
            }
            if (first) ring(go.elapsed() - *first);
            sleep.wait_for(lock, ended, std::chrono::milliseconds{2}, [] { return false; });
          }
        }} {}

 private:
  std::jthread thread_;
};

}  // namespace banyan
