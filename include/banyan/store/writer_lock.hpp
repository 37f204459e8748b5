#pragma once

#include <optional>
#include <string>
#include <thread>

#include "banyan/base/files.hpp"

namespace banyan {

/// The right to change a tree, which one job holds at a time and a killed job loses by itself.
///
/// File locks alone won't do: a cluster's file system may keep them per node, or have none. So the
/// holder also signs the lock file, and touches it every few seconds.
class WriterLock {
 public:
  /// Creates the directory if need be. Throws if another job is writing.
  explicit WriterLock(const Path& tree);
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;
  ~WriterLock();

  /// Throws if another job has signed since, as one may while this one is suspended.
  void require_held() const;
  [[nodiscard]] bool stop_requested() const;

 private:
  [[nodiscard]] bool is_held() const;

  Path tree_;
  OpenFile file_;
  std::jthread heartbeat_;
};

/// The job that is writing to the tree, in words.
[[nodiscard]] std::optional<std::string> find_writer(const Path& tree);
/// Asks that job to checkpoint and end.
void request_stop(const Path& tree);
/// Whether it has been asked. Any of its ranks may look.
[[nodiscard]] bool is_stop_requested(const Path& tree);

}  // namespace banyan
