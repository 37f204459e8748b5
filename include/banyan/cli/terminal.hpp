#pragma once

#include <optional>
#include <string>

#include "banyan/base/files.hpp"

namespace banyan::cli {

/// The terminal on which standard error appears, directly or through `mpirun`, if there is one.
class Terminal {
 public:
  Terminal();

  [[nodiscard]] bool can_redraw() const { return descriptor_.has_value(); }
  /// Like `tell`, but straight to the terminal. A launcher forwards standard output and error in no
  /// fixed order, so an erasure that went through it could wipe out the result.
  void show(std::string_view text) const;
  /// Cuts a line at a blank, since one that wraps cannot be redrawn.
  [[nodiscard]] std::string fit(const std::string& line) const;

 private:
  std::optional<OpenFile> launchers_error_;
  std::optional<int> descriptor_;
};

}  // namespace banyan::cli
