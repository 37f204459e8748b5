#include "banyan/cli/terminal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "banyan/cli/output.hpp"

namespace banyan::cli {
namespace {

namespace fs = std::filesystem;

/// Open MPI's launcher reads its ranks' standard error from pipes, and copies it to its own.
std::optional<Path> launchers_terminal() {
  const Path parent = fmt::format("/proc/{}", ::getppid());
  std::error_code ignored;
  const Path program = fs::read_symlink(parent / "exe", ignored).filename();
  const bool forwards =
      (program == "orterun" || program == "prte") && fs::is_fifo("/proc/self/fd/2", ignored);
  Path device = parent / "fd/2";
  if (forwards && fs::is_character_file(device, ignored) && ::access(device.c_str(), W_OK) == 0) {
    return device;
  }
  return std::nullopt;
}

}  // namespace

Terminal::Terminal() {
  const char* kind = std::getenv("TERM");
  if (kind != nullptr && std::string_view{kind} == "dumb") return;
  int descriptor = STDERR_FILENO;
  if (const auto device = launchers_terminal()) {
    descriptor = launchers_error_.emplace(*device, O_WRONLY | O_NOCTTY).descriptor();
  }
  if (::isatty(descriptor) == 1) descriptor_ = descriptor;
}

void Terminal::show(std::string_view text) const {
  if (!descriptor_ || ::write(*descriptor_, text.data(), text.size()) < 0) tell(text);
}

std::string Terminal::fit(const std::string& line) const {
  winsize size{};
  const bool known = ::ioctl(descriptor_.value_or(-1), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  const std::size_t width = known ? size.ws_col - 1 : 79;
  return line.size() <= width ? line : line.substr(0, std::min(width, line.rfind(' ', width)));
}

}  // namespace banyan::cli
