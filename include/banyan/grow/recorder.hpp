#pragma once

#include "banyan/grow/live_tree.hpp"
#include "banyan/grow/opened_tree.hpp"

namespace banyan {

/// Takes a job's snapshots.
class Recorder {
 public:
  Recorder(LiveTree& tree, OpenedTree& opened) : tree_{tree}, opened_{opened} {}

  /// What came before, such as loading, is no part of the next row's effort.
  void start_timing();
  /// Collective. Adds a row, or only the reason if the tree has not changed since the last one.
  void record(Snapshot::Reason reason);

 private:
  [[nodiscard]] Effort take_effort();

  LiveTree& tree_;
  OpenedTree& opened_;
  Clock::time_point since_;
  Traffic traffic_before_;
};

}  // namespace banyan
