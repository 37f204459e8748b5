#include "banyan/store/bus_errors.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <mutex>

#include "banyan/base/error.hpp"

namespace banyan {
namespace {

struct WatchedMapping {
  const std::byte* end;
  std::string message;
};

// The handler may lock too: the signal comes from the faulting read, never from under this mutex.
std::mutex watch_mutex;
std::map<const std::byte*, WatchedMapping, std::greater<>> watched_by_start;
struct sigaction handler_before;

void on_bus_error(int number, siginfo_t* details, void* /*context*/) {
  const std::lock_guard lock{watch_mutex};
  const auto* address = static_cast<const std::byte*>(details->si_addr);
  const auto found = watched_by_start.lower_bound(address);
  if (found != watched_by_start.end() && address < found->second.end) {
    const std::string& message = found->second.message;
    [[maybe_unused]] const auto written = ::write(STDERR_FILENO, message.data(), message.size());
    ::_exit(static_cast<int>(Fault::kMachine));
  }
  ::sigaction(number, &handler_before, nullptr);
  std::raise(number);
}

}  // namespace

BusErrorMessage::BusErrorMessage(const Path& file, std::span<const std::byte> mapped)
    : start_{mapped.data()} {
  [[maybe_unused]] static const int installed = [] {
    struct sigaction action{};
    action.sa_sigaction = on_bus_error;
    action.sa_flags = SA_SIGINFO;
    return ::sigaction(SIGBUS, &action, &handler_before);
  }();
  const std::lock_guard lock{watch_mutex};
  watched_by_start[start_] = {
      start_ + mapped.size(),
      fmt::format("banyan: {}: cannot read: the file was removed or cut short while in use, or the "
                  "disk failed\n  Run the command again. If a job on another node retired this "
                  "checkpoint, read a copy made with `cp -al`.\n",
                  file.string())};
}

BusErrorMessage::~BusErrorMessage() {
  const std::lock_guard lock{watch_mutex};
  watched_by_start.erase(start_);
}

}  // namespace banyan
