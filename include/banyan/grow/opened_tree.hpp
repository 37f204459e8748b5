#pragma once

#include <optional>
#include <vector>

#include "banyan/cluster/comm.hpp"
#include "banyan/grow/lines.hpp"
#include "banyan/grow/request.hpp"
#include "banyan/store/tree_directory.hpp"
#include "banyan/store/writer_lock.hpp"

namespace banyan {

/// A tree that this job alone may write to, with the request checked against it.
struct OpenedTree {
  /// Collective. Only the leader reads, and a bad request leaves no trace on disk.
  OpenedTree(const Comm& comm, const GrowRequest& request);

  TreeDirectory directory;
  std::optional<WriterLock> lock;  ///< On the leader only, as is the history.
  History history;
  Manifest manifest;
  bool was_stopped = false;     ///< While its engine started. The request is then not applied.
  bool is_amended = false;      ///< The request has changed the evaluator, or where it is found.
  std::vector<Position> roots;  ///< Those that this run grows below.
  LinePlan lines;               ///< Its missing positions are on the leader only.

 private:
  void apply(const GrowRequest& request);
};

/// Whether a signal or `banyan stop` has reached this rank of the job that holds the tree.
[[nodiscard]] bool is_asked_to_stop(const GrowRequest& request);

}  // namespace banyan
