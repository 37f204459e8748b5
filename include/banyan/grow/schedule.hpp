#pragma once

#include <cstdint>
#include <optional>

#include "banyan/base/units.hpp"

namespace banyan {

/// The first count of positions above `calculated` at which a snapshot is due: each multiple of
/// `every`, or by default each step of 10% and each multiple of 5 billion. The counts are the same
/// for every run, so a resumed run takes the snapshots that an unbroken one would.
[[nodiscard]] std::uint64_t next_snapshot_after(std::uint64_t calculated,
                                                std::optional<std::uint64_t> every);

/// Says when the next checkpoint is due. Times count from the start of the run.
class CheckpointSchedule {
 public:
  explicit CheckpointSchedule(std::optional<Seconds> every) : every_{every} {}

  /// `records` are those of one rank.
  [[nodiscard]] bool is_due(Seconds now, std::uint64_t records) const;
  void note_checkpoint(Seconds start, Seconds end, std::uint64_t records);
  /// What a checkpoint took, perhaps in an earlier run.
  void note_cost(Seconds cost, std::uint64_t records);
  /// A generous allowance for the rest of a round and a last checkpoint.
  [[nodiscard]] Seconds time_to_end(std::uint64_t records) const;

  /// A time in the run, and the records of one rank by then.
  struct Stage {
    Seconds time;
    std::uint64_t records;
  };
  /// The tree in memory is the one on disk. The run ends when it reaches either part of `limit`.
  void note_loaded(const Stage& now, const Stage& limit);

 private:
  [[nodiscard]] Seconds cost_of(std::uint64_t records) const {
    return cost_per_record_ * static_cast<double>(records);
  }
  [[nodiscard]] Stage expected_end(const Stage& now) const;

  std::optional<Seconds> every_;
  Stage loaded_{};
  Stage limit_{};
  Seconds last_end_{};
  Seconds last_cost_{};
  Seconds spent_{};
  Seconds cost_per_record_{8e-9};
};

}  // namespace banyan
