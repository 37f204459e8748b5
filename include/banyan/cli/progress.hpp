#pragma once

#include <optional>
#include <string>

#include "banyan/cli/terminal.hpp"
#include "banyan/grow/job.hpp"

namespace banyan::cli {

/// Shows a job's progress: two live lines on a terminal, and a plain line now and then in a log.
class ProgressPrinter : public JobObserver {
 public:
  explicit ProgressPrinter(const GrowRequest& request) : request_{request} {}
  ~ProgressPrinter() override { erase_live_lines(); }

  void on_start(const JobStart& start) override;
  void on_progress(const Progress& progress) override;
  void on_checkpoint(const Manifest& manifest, Seconds took) override;

  void erase_live_lines();
  /// The root's score and best line, as last heard.
  [[nodiscard]] std::optional<std::string> verdict() const;
  /// Positions a second, since the tree was loaded.
  [[nodiscard]] double rate() const;

 private:
  void say(const std::string& text);
  [[nodiscard]] std::string figures() const;
  [[nodiscard]] std::optional<Seconds> time_left() const;

  const GrowRequest& request_;
  Terminal terminal_;
  bool has_live_lines_ = false;
  std::uint64_t memory_limit_ = 0;
  std::optional<Progress> first_;
  std::optional<Progress> last_;
  Seconds next_log_line_{2};
};

}  // namespace banyan::cli
