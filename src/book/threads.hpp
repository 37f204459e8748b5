#pragma once

#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace banyan {

/// Runs `work(number)` on that many threads, this one among them. The first failure calls
/// `abandon`, which must make the others end soon, and is thrown once they have.
void run_on_threads(int threads, auto work, auto abandon) {
  std::once_flag failed;
  std::exception_ptr failure;
  const auto guarded = [&](int number) {
    try {
      work(number);
    } catch (...) {
      std::call_once(failed, [&] { failure = std::current_exception(); });
      abandon();
    }
  };
  {
    std::vector<std::jthread> others;
    for (int number = 1; number < threads; ++number) others.emplace_back(guarded, number);
    guarded(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace banyan
