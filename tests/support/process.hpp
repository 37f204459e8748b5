#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/scratch.hpp"

namespace banyan::test {

/// A program and its arguments.
using Words = std::vector<std::string>;
[[nodiscard]] Words operator+(Words front, const Words& back);

struct Outcome {
  int exit_code;  ///< As a shell gives it: 128 and the number of a fatal signal.
  std::string out;
  std::string err;
  std::uint64_t peak_bytes;  ///< Resident, of the largest process.
};
std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

/// Polls until `condition` holds. Throws after two minutes, so that a hang fails a test.
void wait_until(std::string_view what, const std::function<bool()>& condition);

/// A running command with a TMPDIR of its own. Neither it nor its children outlive this object.
class Process {
 public:
  Process(const Words& command, const Path& directory);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { kill_all(); }

  [[nodiscard]] pid_t id() const { return id_; }
  /// Its children, theirs, and so on.
  [[nodiscard]] std::vector<pid_t> descendants() const;
  [[nodiscard]] bool has_ended();

  /// Until standard error holds `text` that many times. Throws if the command ends first.
  void wait_to_say(std::string_view text, std::size_t times = 1);
  void signal(int number) const;
  /// `kill -9` for it and its descendants. They are gone on return.
  void kill_all();
  /// Waits for the end.
  Outcome finish();

 private:
  Scratch scratch_;
  pid_t id_;
  std::optional<int> exit_code_;
  std::uint64_t peak_bytes_ = 0;
};

[[nodiscard]] std::size_t occurrences(std::string_view text, std::string_view part);

}  // namespace banyan::test
