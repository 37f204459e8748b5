#include "banyan/eval/child_process.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "banyan/base/error.hpp"

namespace banyan {
namespace {

constexpr std::size_t kLongestLine = 1 << 20;
constexpr std::size_t kQuotedBytes = 160;

/// Starts a program in process group `group`, or in a new one for 0. Never forks, which MPI
/// forbids.
pid_t spawn(std::vector<std::string> words, std::array<int, 3> streams, pid_t group) {
  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  for (int i = 0; i < 3; ++i) ::posix_spawn_file_actions_adddup2(&files, streams[i], i);
#if __GLIBC_PREREQ(2, 34)
  ::posix_spawn_file_actions_addclosefrom_np(&files, 3);
#endif
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  sigset_t all;
  ::sigfillset(&all);
  ::posix_spawnattr_setsigdefault(&attributes, &all);
  ::posix_spawnattr_setpgroup(&attributes, group);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t id = 0;
  const int failure =
      ::posix_spawn(&id, arguments[0], &files, &attributes, arguments.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  if (failure == 0) return id;
  throw Error{Fault::kMachine,
              fmt::format("cannot start {}: {}", words[0], std::strerror(failure))};
}

int reap(pid_t id) {
  int status = 0;
  ::kill(id, SIGKILL);
  TEMP_FAILURE_RETRY(::waitpid(id, &status, 0));
  return status;
}

/// Appends what has arrived. False at the end of the stream.
bool receive(int descriptor, std::string& text) {
  std::array<char, 1 << 16> block;
  const auto got = TEMP_FAILURE_RETRY(::read(descriptor, block.data(), block.size()));
  if (got > 0) text.append(block.data(), got);
  return got > 0;
}

}  // namespace

void ChildProcess::Descriptor::close() {
  if (number >= 0) ::close(std::exchange(number, -1));
}

ChildProcess::Group::~Group() {
  if (guard == 0) return;
  ::kill(-guard, SIGKILL);
  if (program != 0) reap(program);
  reap(guard);
}

// Sockets and not pipes, since only they can be written to without the risk of SIGPIPE.
void ChildProcess::connect(Descriptor& ours, Descriptor& theirs) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Error{Fault::kMachine, fmt::format("cannot be connected: {}", std::strerror(errno))};
  }
  ours.number = ends[0];
  theirs.number = ends[1];
}

ChildProcess::ChildProcess(const std::vector<std::string>& words) {
  Descriptor watched, in, out, err;
  connect(lifeline_, watched);
  connect(input_, in);
  connect(output_, out);
  connect(errors_, err);
  // The guard leads the group, and kills it when the lifeline closes, however this process ends.
  group_.guard = spawn({"/bin/sh", "-c", "trap '' HUP INT TERM USR1; read _; kill -s KILL 0"},
                       {watched.number, watched.number, watched.number}, 0);
  group_.program = spawn(words, {in.number, out.number, err.number}, group_.guard);
}

void ChildProcess::write(std::string_view text) const {
  // A program that has stopped reading must not block us: it times out instead.
  ::send(input_.number, text.data(), text.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
}

std::optional<std::string_view> ChildProcess::read_line(Seconds wait) {
  const auto deadline = Clock::now() + wait;
  for (bool first = true;; first = false) {
    const std::string_view unread = std::string_view{received_}.substr(consumed_);
    const std::size_t end = unread.find('\n');
    if (end != std::string_view::npos || unread.size() > kLongestLine) {
      consumed_ += std::min(end, unread.size() - 1) + 1;
      const std::string_view line = unread.substr(0, end);
      return line.substr(0, line.find_last_not_of(" \t\r") + 1);
    }
    received_.erase(0, std::exchange(consumed_, 0));
    const Seconds left = deadline - Clock::now();
    if (has_ended_ || (!first && left <= Seconds{}) || !read_more(left)) return std::nullopt;
  }
}

bool ChildProcess::read_more(Seconds wait) {
  std::array<pollfd, 2> streams{{{output_.number, POLLIN, 0}, {errors_.number, POLLIN, 0}}};
  const int milliseconds = std::max(0, static_cast<int>(wait.count() * 1000) + 1);
  if (::poll(streams.data(), streams.size(), milliseconds) <= 0) return false;
  if (streams[1].revents != 0) {
    last_errors_.erase(0, last_errors_.size() - std::min(last_errors_.size(), kQuotedBytes));
    if (!receive(errors_.number, last_errors_)) errors_.close();
  }
  if (streams[0].revents != 0) has_ended_ = !receive(output_.number, received_);
  return true;
}

std::string ChildProcess::how_it_ended() {
  if (group_.program == 0) return "ended";
  const int status = reap(std::exchange(group_.program, 0));
  const std::string said = printable(last_errors_);
  return (WIFEXITED(status) ? fmt::format("exited with code {}", WEXITSTATUS(status))
                            : fmt::format("died of signal {}", WTERMSIG(status))) +
         (said.empty() ? "" : fmt::format(", saying '{}'", said));
}

std::string printable(std::string_view output) {
  output = output.substr(0, output.find_last_not_of(" \r\n") + 1);
  std::string text{output.substr(output.size() - std::min(output.size(), kQuotedBytes))};
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c > '~'; }, ' ');
  return text;
}

}  // namespace banyan
