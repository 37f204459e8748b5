#include "banyan/upkeep/inspect.hpp"

#include <fmt/format.h>

#include "banyan/cli/commands.hpp"
#include "banyan/cli/on_ranks.hpp"
#include "banyan/cli/output.hpp"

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

class Inspect : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"inspect", "Check a tree and recount its metrics, even while it grows",
            "banyan inspect tree --deep", true};
  }

  std::vector<Option> options() override {
    return {tree_argument(tree_),
            flag("--deep", "Also check moves, links, reachability and minimax values", deep_),
            flag("--regions", "Also measure the regions of draws, into regions.h5", regions_),
            threads_option(threads_), json_flag(json_)};
  }

  int run() override {
    return run_on_cores(threads_, [this](const Comm& comm) {
      const Inspection found = inspect(comm, TreeDirectory{tree_}, deep_, regions_);
      comm.on_leader([&] { json_ ? print_json(found) : print_text(found); });
      comm.on_leader([&] {
        if (found.regions) save_regions(TreeDirectory{tree_}, found.manifest, *found.regions);
      });
      return found.is_ok() ? 0 : static_cast<int>(Fault::kAnswerIsNo);
    });
  }

 private:
  static void print_json(const Inspection& found) {
    History rows = found.history.empty() ? History(1) : found.history;
    rows.back().tally = found.tally;
    print(metrics_json(
        fmt::format(
            R"("ok": {}, "problem_count": {}, "problems": {}, "address_bits": {}, "digest": "{:016x}")",
            found.is_ok(), found.problems.count(), problems_as_json(found.problems),
            found.manifest.settings.layout.address_bits(), found.digest) +
            regions_as_json(found.regions),
        rows));
  }

  void print_text(const Inspection& found) const {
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
    const auto row = [](std::string_view name, std::uint64_t count) {
      print(fmt::format("  {:<22}{:>17}\n", name, with_commas(count)));
    };
    row("calculated positions", tally[Tally::kCalculated]);
    row("stored positions", tally[Tally::kStored]);
    row("expanded positions", tally[Tally::kExpanded]);
    row("draws", tally.draws());
    for (const Score limit : Tally::kThresholds) {
      row(fmt::format("above {}", limit), tally.above(kWhite, limit) + tally.above(kBlack, limit));
    }
    row("empty records", tally[Tally::kEmpty]);
    row("orphan records", tally[Tally::kOrphans]);
    if (!found.regions) return;
    for (const auto& [name, count] : found.regions->totals()) {
      std::string words = name;
      std::ranges::replace(words, '_', ' ');
      row(words, count);
    }
  }

  Path tree_;
  std::optional<int> threads_;
  bool deep_ = false;
  bool regions_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> inspect_command() { return std::make_unique<Inspect>(); }

}  // namespace banyan::cli
