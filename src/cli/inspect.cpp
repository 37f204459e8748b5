#include <fmt/format.h>
#include <fmt/ranges.h>

#include "banyan/cli/commands.hpp"
#include "banyan/cli/on_ranks.hpp"
#include "banyan/cli/output.hpp"
#include "banyan/upkeep/repair.hpp"

namespace banyan::cli {
namespace {

std::string problem_as_json(const Problem& problem) {
  return fmt::format(
      R"({{"file": {}, "partition": {}, "fen": {}, "cause": {}}})", json_string(problem.file),
      problem.partition ? fmt::to_string(*problem.partition) : "null",
      problem.fen.empty() ? "null" : json_string(problem.fen), json_string(problem.cause));
}

std::string problems_as_json(const Problems& problems) {
  std::vector<std::string> objects;
  for (const Problem& problem : problems.listed()) objects.push_back(problem_as_json(problem));
  return fmt::format("[{}]", fmt::join(objects, ", "));
}

std::string regions_as_json(const std::optional<DrawRegions>& regions) {
  if (!regions) return "";
  std::string members;
  for (const auto& [name, count] : regions->totals()) {
    members += fmt::format(R"(, "{}": {})", name, count);
  }
  return members;
}

void print_problems(const Problems& problems) {
  for (const Problem& problem : problems.listed()) {
    std::string place = problem.file;
    if (problem.partition) place += fmt::format(": partition {}", *problem.partition);
    if (!problem.fen.empty()) place += ": " + problem.fen;
    print(fmt::format("{}: {}\n", place, problem.cause));
  }
  if (const std::uint64_t more = problems.count() - problems.listed().size()) {
    print(fmt::format("... and {} more\n", with_commas(more)));
  }
}

std::string repair_as_json(const Repair& repair) {
  return fmt::format(R"({{"problems": {}, "survived": {}, "restored": {}, "expanded_again": {}, )"
                     R"("lost": {}, "orphaned": {}, "history_lost": {}, "damaged_files": {}}})",
                     problems_as_json(repair.before.problems), repair.blocks.survived,
                     repair.blocks.restored, repair.blocks.expanded_again, repair.lost_blocks(),
                     repair.new_orphan_blocks, repair.is_history_lost,
                     json_string(repair.damaged_folder.string()));
}

void print_row(std::string_view name, std::uint64_t count) {
  print(fmt::format("  {:<38}{:>17}\n", name, with_commas(count)));
}

void print_repair(const Repair& repair) {
  print_problems(repair.before.problems);
  print("Repaired. Of the expanded positions:\n");
  print_row("survived", repair.blocks.survived);
  print_row("restored from the checkpoint before", repair.blocks.restored);
  print_row("expanded again", repair.blocks.expanded_again);
  print_row("lost", repair.lost_blocks());
  print_row("isolated, as no root reaches them", repair.new_orphan_blocks);
  if (repair.before.is_manifest_borrowed) {
    print("The roots and settings are those of the checkpoint before. Add any later root again.\n");
  }
  if (repair.is_history_lost) print("The snapshots since the checkpoint before are lost.\n");
  print(fmt::format("The damaged files are in {}.\n", repair.damaged_folder.string()));
}

/// No damage to the tree: a crash can leave this file one checkpoint behind.
void warn_of_snapshots(const TreeDirectory& directory, const Inspection& found) {
  if (directory.is_published(found.manifest, found.history) ||
      directory.has_newer_than(found.manifest.number))
    return;
  tell(
      fmt::format("Warning: {} is stale, damaged, or from another version of Banyan or HDF5. "
                  "`grow` or `inspect --repair` rewrites it.\n",
                  (directory.path() / TreeDirectory::kSnapshots).string()));
}

class Inspect : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"inspect", "Check a tree and recount its metrics, even while it grows",
            "banyan inspect tree --deep", true};
  }

  std::vector<Option> options() override {
    return {tree_argument(tree_),
            flag("--deep", "Also check moves, links, reachability and minimax values", deep_),
            flag("--repair", "Check deeply, and rebuild a damaged tree from what is left", repair_),
            flag("--regions", "Also measure the regions of draws, into regions.h5", regions_),
            threads_option(threads_),
            json_flag(json_)};
  }

  int run() override {
    return run_on_cores(threads_, [this](const Comm& comm) {
      const TreeDirectory directory{tree_};
      const auto done = repair_ ? std::optional{repair(comm, directory)} : std::nullopt;
      const Repair* mended = done && !done->before.is_ok() ? &*done : nullptr;
      const Inspection found = inspect(comm, directory, deep_, regions_);
      comm.on_leader([&] {
        json_ ? print_json(found, mended) : print_text(found, mended);
        if (found.is_ok()) warn_of_snapshots(directory, found);
        if (found.regions) save_regions(directory, found.manifest, *found.regions);
      });
      return found.is_ok() ? 0 : static_cast<int>(Fault::kAnswerIsNo);
    });
  }

 private:
  static void print_json(const Inspection& found, const Repair* mended) {
    History rows = found.history.empty() ? History(1) : found.history;
    rows.back().tally = found.tally;
    print(metrics_json(
        fmt::format(
            R"("ok": {}, "problem_count": {}, "problems": {}, "address_bits": {}, "digest": "{:016x}"{})",
            found.is_ok(), found.problems.count(), problems_as_json(found.problems),
            found.manifest.settings.layout.address_bits(), found.digest,
            mended != nullptr ? R"(, "repair": )" + repair_as_json(*mended) : "") +
            regions_as_json(found.regions),
        rows));
  }

  void print_text(const Inspection& found, const Repair* mended) const {
    if (mended != nullptr) print_repair(*mended);
    print_problems(found.problems);
    const Tally& tally = found.tally;
    const std::string heading =
        fmt::format("{}: checkpoint {}", tree_.string(), found.manifest.number);
    if (!found.is_ok()) {
      print(fmt::format("{} is damaged. Run `banyan inspect --repair` on it.\n", heading));
      return;
    }
    print(fmt::format("{} is sound; {}-bit addresses, digest {:016x}\n", heading,
                      found.manifest.settings.layout.address_bits(), found.digest));
    print_row("calculated positions", tally[Tally::kCalculated]);
    print_row("stored positions", tally[Tally::kStored]);
    print_row("expanded positions", tally[Tally::kExpanded]);
    print_row("draws", tally.draws());
    for (const Score limit : Tally::kThresholds) {
      print_row(fmt::format("above {}", limit),
                tally.above(kWhite, limit) + tally.above(kBlack, limit));
    }
    print_row("empty records", tally[Tally::kEmpty]);
    print_row("orphan records", tally[Tally::kOrphans]);
    if (!found.regions) return;
    for (const auto& [name, count] : found.regions->totals()) {
      std::string words = name;
      std::ranges::replace(words, '_', ' ');
      print_row(words, count);
    }
  }

  Path tree_;
  std::optional<int> threads_;
  bool deep_ = false;
  bool repair_ = false;
  bool regions_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> inspect_command() { return std::make_unique<Inspect>(); }

}  // namespace banyan::cli
