#pragma once

#include <optional>
#include <string>
#include <vector>

#include "banyan/cluster/comm.hpp"
#include "banyan/store/tree_view.hpp"

namespace banyan {

struct Problem {
  std::string file;
  std::optional<Partition> partition;
  std::string fen;  ///< Empty where no position can be told.
  std::string cause;
};

/// Counts every problem, and keeps the first few.
class Problems {
 public:
  static constexpr std::size_t kListed = 100;

  void add(Problem problem);
  void add(const Damage& damage) { add({damage.file(), std::nullopt, "", damage.cause()}); }
  /// Of a partition, or of one of its blocks.
  void add(const TreeView& view, Partition partition, const BlockEntry* block, std::string cause);
  /// Collective. Afterwards every rank holds the problems of all.
  void gather(const Comm& comm);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] const std::vector<Problem>& listed() const { return listed_; }

 private:
  std::uint64_t count_ = 0;
  std::vector<Problem> listed_;
};

}  // namespace banyan
