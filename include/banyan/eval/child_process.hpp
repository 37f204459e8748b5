#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "banyan/base/units.hpp"

namespace banyan {

/// A command's program, as a whole path, and its arguments. Quotes group words, and no shell takes
/// part. The program is sought on the PATH and in /usr/games. Throws if it is not there.
[[nodiscard]] std::vector<std::string> command_words(const std::string& command);
/// The same command, for use from any working directory.
[[nodiscard]] std::string anchored_command(const std::string& command);

/// A program that is spoken to in lines. It has a process group of its own, out of the reach of
/// Ctrl-C, and that whole group dies with this object or this process, even on `kill -9`.
class ChildProcess {
 public:
  explicit ChildProcess(const std::vector<std::string>& words);

  /// May be called from any thread. If the program has ended, reading tells.
  void write(std::string_view text) const;
  /// The next line, valid until the next call; nothing if none comes in time or ever will.
  [[nodiscard]] std::optional<std::string_view> read_line(Seconds wait);
  [[nodiscard]] bool has_ended() const { return has_ended_; }
  /// Once it has: its exit code or signal, and its last words on standard error.
  [[nodiscard]] std::string how_it_ended();

 private:
  struct Descriptor {
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(); }
    void close();
    int number = -1;
  };
  /// Kills and reaps its members when it goes.
  struct Group {
    Group() = default;
    Group(const Group&) = delete;
    Group& operator=(const Group&) = delete;
    ~Group();
    pid_t guard = 0;
    pid_t program = 0;
  };

  static void connect(Descriptor& ours, Descriptor& theirs);
  bool read_more(Seconds wait);

  Descriptor lifeline_, input_, output_, errors_;
  Group group_;
  std::string received_;
  std::size_t consumed_ = 0;
  std::string last_errors_;
  bool has_ended_ = false;
};

/// The end of a program's output, cut short and without control characters, for a message.
[[nodiscard]] std::string printable(std::string_view output);

}  // namespace banyan
