#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "banyan/base/error.hpp"
#include "banyan/base/files.hpp"

namespace banyan::test {

/// A new directory, removed with all that it holds.
class Scratch {
 public:
  Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "banyan-test-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) throw system_error(name, "create");
    path_ = name;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] Path operator/(const Path& name) const { return path_ / name; }

  /// Creates or replaces a file, and the folders above it.
  void write(const Path& name, std::string_view contents) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream{path_ / name, std::ios::binary} << contents;
  }

 private:
  Path path_;
};

}  // namespace banyan::test
