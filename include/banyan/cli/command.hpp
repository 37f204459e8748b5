#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace banyan::cli {

struct Option {
  /// "--name", or a bare word for a positional argument.
  std::string name;
  /// What the help calls its value. A flag has none, and is set to "true" or not at all.
  std::string value_name;
  std::string help;
  std::function<void(const std::string&)> set;
  bool repeatable = false;
  bool required = false;

  [[nodiscard]] bool is_flag() const { return value_name.empty(); }
};

[[nodiscard]] inline Option flag(std::string name, std::string help, bool& target) {
  return {std::move(name), "", std::move(help), [&target](const std::string&) { target = true; }};
}

/// A command describes its options as data, so that the command line and job files share them.
class Command {
 public:
  struct Description {
    /// "grow", or "book make" for a command of the group "book", which must be listed before it.
    std::string name;
    std::string summary;
    std::string example;
    bool runs_on_ranks = false;  ///< Such a command also takes a job file.
  };

  virtual ~Command() = default;
  [[nodiscard]] virtual Description describe() const = 0;
  /// Their setters refer to this object.
  [[nodiscard]] virtual std::vector<Option> options() = 0;
  /// Returns the exit code.
  virtual int run() = 0;
};

}  // namespace banyan::cli
