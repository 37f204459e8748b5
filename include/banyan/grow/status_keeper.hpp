#pragma once

#include "banyan/grow/job.hpp"
#include "banyan/store/run_status.hpp"

namespace banyan {

/// Keeps a tree's status file up to date, and passes the news on to another observer.
class StatusKeeper : public JobObserver {
 public:
  StatusKeeper(const GrowRequest& request, JobObserver& next);

  void on_start(const JobStart& start) override;
  void on_progress(const Progress& progress) override;
  void on_checkpoint(const Manifest& manifest, Seconds took) override;
  void on_end(const Manifest& manifest, StopReason reason, bool by_stop_command);

  /// As the run before left it, until this one has news.
  [[nodiscard]] const RunStatus& status() const { return status_; }

 private:
  const GrowRequest& request_;
  JobObserver& next_;
  RunStatus status_;
  std::optional<Progress> first_;
  Seconds next_write_{};
};

}  // namespace banyan
