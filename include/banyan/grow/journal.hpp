#pragma once

#include <optional>
#include <span>
#include <vector>

#include "banyan/grow/workers.hpp"
#include "banyan/store/manifest.hpp"

namespace banyan {

/// The file of the searches that no checkpoint holds yet. See docs/format-tree.md.
class Journal {
 public:
  /// Only entries made under the same evaluator and tables as the manifest's count.
  Journal(Path file, const Manifest& manifest);

  /// The whole entries. Whatever follows them is cut off.
  [[nodiscard]] std::vector<Searched> recover();
  /// What is appended survives a kill at once, and a loss of power within seconds.
  void append(std::span<const Searched> searches);
  /// Keeps just these.
  void replace(std::span<const Searched> searches);

 private:
  [[nodiscard]] std::string encode(std::span<const Searched> searches) const;

  Path path_;
  std::uint64_t seed_;
  std::optional<OpenFile> file_;
  Clock::time_point opened_;
};

}  // namespace banyan
