#include "banyan/cli/plan_text.hpp"

#include <fmt/format.h>

namespace banyan::cli {

std::string plan_in_words(const Plan& plan) {
  const auto count = [](std::uint64_t number) { return format_count(static_cast<double>(number)); };
  const auto size = [](std::uint64_t bytes) { return format_size(static_cast<double>(bytes)); };
  std::string text = fmt::format(
      "To go from {} to {} positions, judging by a trial of {}:\n"
      "  memory  {} in all\n"
      "  nodes   {} like this one\n"
      "  disk    {}, for three checkpoints of {}\n"
      "  time    {} on {} rank{}, each at {} positions a second\n"
      "Large trees have more transpositions, so allow for more memory and time, above all in "
      "endings.\n",
      count(plan.positions), count(plan.target), count(plan.trial_positions),
      size(plan.memory_bytes), plan.nodes, size(plan.disk_bytes), size(plan.checkpoint_bytes),
      format_duration(plan.time), plan.ranks, plan.ranks == 1 ? "" : "s",
      format_count(plan.rate_a_rank));
  if (!plan.fits_ranks) {
    text += "Even that many ranks will not hold it: give each more memory, with fewer to a node.\n";
  }
  if (!plan.fits_addresses) text += "The tree will run out of addresses: widen it on the way.\n";
  if (plan.trial_was_exhausted)
    text += "The trial used up every open leaf, and so will the tree.\n";
  return text;
}

std::string plan_as_json(const Plan& plan) {
  return fmt::format(
      R"({{"target": {}, "calculated_positions": {}, "trial_positions": {}, "rate_a_rank": {:.0f}, )"
      R"("memory_bytes": {}, "checkpoint_bytes": {}, "disk_bytes": {}, "nodes": {}, "ranks": {}, )"
      R"("seconds": {:.1f}, "fits_ranks": {}, "fits_addresses": {}, )"
      R"("trial_was_exhausted": {}}})"
      "\n",
      plan.target, plan.positions, plan.trial_positions, plan.rate_a_rank, plan.memory_bytes,
      plan.checkpoint_bytes, plan.disk_bytes, plan.nodes, plan.ranks, plan.time.count(),
      plan.fits_ranks, plan.fits_addresses, plan.trial_was_exhausted);
}

}  // namespace banyan::cli
