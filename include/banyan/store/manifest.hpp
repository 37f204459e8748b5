#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "banyan/base/error.hpp"
#include "banyan/base/files.hpp"
#include "banyan/chess/position.hpp"
#include "banyan/store/metrics.hpp"
#include "banyan/store/settings.hpp"
#include "banyan/tree/scoring.hpp"

namespace banyan {

inline constexpr std::uint32_t kFormatVersion = 1;

/// What a checkpoint says of itself.
struct Manifest {
  std::uint64_t number = 0;  ///< Checkpoints count from 1.
  std::uint64_t stamp = 0;   ///< Random. It seeds the checksums, so that files cannot be mixed up.
  Settings settings;
  std::vector<std::string>
      evaluators;   ///< Described, by the number in each block. The last is in use.
  Scoring scoring;  ///< Builds the one in use.
  std::vector<Position> roots;
  std::vector<Position> focus;  ///< Where a run that names no root grows, if anywhere special.
  Tally tally;
  std::uint64_t digest = 0;
  std::vector<std::uint64_t> part_sizes;  ///< In bytes, of each part file.
};

[[nodiscard]] std::string encode(const Manifest& manifest);
[[nodiscard]] std::string encode(const History& history);
/// These throw if the text is damaged or of a newer format; `file` is for the message.
[[nodiscard]] Manifest decode_manifest(std::string_view text, const Path& file);
[[nodiscard]] History decode_history(std::string_view text, const Path& file);

/// A file of a checkpoint is not what was written.
class Damage : public Error {
 public:
  Damage(const Path& file, std::string_view cause);

  [[nodiscard]] const Path& file() const { return file_; }
  [[nodiscard]] const std::string& cause() const { return cause_; }

 private:
  Path file_;
  std::string cause_;
};
[[nodiscard]] inline Damage damage(const Path& file, std::string_view cause) {
  return {file, cause};
}

}  // namespace banyan
