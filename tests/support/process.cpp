#include "support/process.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <sstream>
#include <thread>

#include "banyan/base/units.hpp"

namespace banyan::test {
namespace {

[[noreturn]] void become(const Words& command, const Path& directory, const Scratch& scratch) {
  ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  ::dup2(::open((scratch / "out").c_str(), O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
  ::dup2(::open((scratch / "err").c_str(), O_WRONLY | O_CLOEXEC), STDERR_FILENO);
  // A killed launcher leaves its files behind, and those of its ranks' shared memory.
  ::setenv("TMPDIR", scratch.path().c_str(), 1);
  ::setenv("OMPI_MCA_btl_vader_backing_directory", scratch.path().c_str(), 1);
  ::setenv("XDG_STATE_HOME", std::filesystem::absolute(directory / ".state").c_str(), 1);
  for (const int number : {SIGHUP, SIGPIPE}) std::signal(number, SIG_DFL);
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  if (::chdir(directory.c_str()) == 0) ::execvp(arguments[0], arguments.data());
  std::perror(arguments[0]);
  std::_Exit(127);
}

/// Nothing if the process has ended.
std::optional<pid_t> parent_of(pid_t process) {
  std::string status;
  std::getline(std::ifstream{"/proc/" + std::to_string(process) + "/stat"}, status);
  std::istringstream fields{status.substr(status.rfind(')') + 1)};
  char state = 0;
  pid_t parent = 0;
  return fields >> state >> parent && state != 'Z' ? std::optional{parent} : std::nullopt;
}

}  // namespace

Words operator+(Words front, const Words& back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "exit code " << outcome.exit_code << '\n'
                << outcome.out.substr(0, 2000) << outcome.err;
}

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
    ++count;
  }
  return count;
}

void wait_until(std::string_view what, const std::function<bool()>& condition) {
  const auto deadline = Clock::now() + std::chrono::minutes{2};
  while (!condition()) {
    if (Clock::now() > deadline)
      throw std::runtime_error{"waited in vain for " + std::string{what}};
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
}

Process::Process(const Words& command, const Path& directory) {
  scratch_.write("out", "");
  scratch_.write("err", "");
  ::malloc_trim(0);  // The peak of a child starts at the size of this process.
  id_ = ::fork();
  if (id_ < 0) throw system_error(command.front(), "start");
  if (id_ == 0) become(command, directory, scratch_);
}

std::vector<pid_t> Process::descendants() const {
  std::multimap<pid_t, pid_t> children;
  for (const auto& entry : std::filesystem::directory_iterator{"/proc"}) {
    const pid_t process = std::atoi(entry.path().filename().c_str());
    if (const auto parent = parent_of(process)) children.emplace(*parent, process);
  }
  std::vector<pid_t> family{id_};
  for (std::size_t i = 0; i < family.size(); ++i) {
    for (auto [child, end] = children.equal_range(family[i]); child != end; ++child) {
      family.push_back(child->second);
    }
  }
  return {family.begin() + 1, family.end()};
}

bool Process::has_ended() {
  int status = 0;
  rusage usage{};
  if (!exit_code_ && ::wait4(id_, &status, WNOHANG, &usage) == id_) {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    peak_bytes_ = usage.ru_maxrss * 1024;
  }
  return exit_code_.has_value();
}

void Process::wait_to_say(std::string_view text, std::size_t times) {
  wait_until(text, [&] {
    const bool ended = has_ended();
    const std::string said = read_file(scratch_ / "err");
    if (occurrences(said, text) >= times) return true;
    if (ended) throw std::runtime_error{"it ended before '" + std::string{text} + "':\n" + said};
    return false;
  });
}

void Process::signal(int number) const {
  if (!exit_code_) ::kill(id_, number);
}

void Process::kill_all() {
  if (has_ended()) return;
  signal(SIGSTOP);  // So that it starts no more.
  const std::vector<pid_t> others = descendants();
  for (const pid_t process : others) ::kill(process, SIGKILL);
  signal(SIGKILL);
  while (!has_ended()) std::this_thread::yield();
  for (const pid_t process : others) {
    while (parent_of(process)) std::this_thread::yield();
  }
}

Outcome Process::finish() {
  wait_until("the command to end", [this] { return has_ended(); });
  return {*exit_code_, read_file(scratch_ / "out"), read_file(scratch_ / "err"), peak_bytes_};
}

}  // namespace banyan::test
