#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace banyan {

/// Who is at fault. The values are the program's exit codes.
enum class Fault : int {
  kAnswerIsNo = 1,  ///< A position is not stored, or a tree is damaged.
  kBadInput = 2,
  kMachine = 3,  ///< The disk, the memory or an engine failed.
};

/// A failure to tell the user about: the file and place, the cause, then the remedy.
class Error : public std::runtime_error {
 public:
  Error(Fault fault, std::string_view cause, std::string_view remedy = {});

  [[nodiscard]] Fault fault() const { return fault_; }
  /// The same error with `place` (a file, a line, an option) in front.
  [[nodiscard]] Error at(std::string_view place) const;

 private:
  Fault fault_;
};

[[nodiscard]] inline Error bad_input(std::string_view cause, std::string_view remedy = {}) {
  return Error{Fault::kBadInput, cause, remedy};
}

/// The failure in `errno` of `action` ("write", "open") on `file`.
[[nodiscard]] Error system_error(const std::filesystem::path& file, std::string_view action);

/// The exception being handled, whatever its type, as an Error.
[[nodiscard]] Error current_error();

}  // namespace banyan
