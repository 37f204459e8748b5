#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "banyan/cli/arguments.hpp"
#include "banyan/cli/commands.hpp"
#include "banyan/cli/output.hpp"
#include "banyan/store/run_status.hpp"
#include "banyan/store/writer_lock.hpp"

namespace banyan::cli {
namespace {

struct TreeStatus {
  explicit TreeStatus(const Path& tree)
      : writer{find_writer(tree)},
        manifest{writer ? TreeDirectory{tree}.find_manifest().value_or(Manifest{})
                        : TreeDirectory{tree}.manifest()},
        run{read_run_status(tree)},
        is_growing{writer && run.updated > 0 && run.stopped_by == "-"} {
    if (manifest.number == 0) return;
    const auto written =
        std::filesystem::last_write_time(TreeDirectory{tree}.checkpoint(manifest.number));
    checkpoint_age = std::max<Seconds>(std::chrono::file_clock::now() - written, {});
  }

  [[nodiscard]] std::uint64_t saved() const { return manifest.tally[Tally::kCalculated]; }
  [[nodiscard]] std::uint64_t positions() const {
    return is_growing ? std::max(run.positions, saved()) : saved();
  }

  std::optional<std::string> writer;
  Manifest manifest;
  RunStatus run;
  bool is_growing;
  Seconds checkpoint_age{};
};

std::string status_in_words(const TreeStatus& status) {
  const RunStatus& run = status.run;
  std::string text =
      status.writer ? fmt::format("writing     {}\n", *status.writer) : "no job is writing\n";
  text += fmt::format("positions   {}", with_commas(status.positions()));
  const double share = static_cast<double>(status.positions()) / static_cast<double>(run.target);
  if (run.target > 0) text += fmt::format(", {:.0f}% of {}", 100 * share, with_commas(run.target));
  if (status.is_growing) {
    text += fmt::format("\nrate        {} a second on {} rank{}, in {}", format_count(run.rate),
                        run.ranks, run.ranks == 1 ? "" : "s",
                        format_size(static_cast<double>(run.memory_bytes)));
    if (run.target > status.positions() && run.rate > 0) {
      const Seconds left{static_cast<double>(run.target - status.positions()) / run.rate};
      text += fmt::format("; {} left", format_duration(left));
    }
  } else if (!status.writer && run.updated > 0) {
    text += fmt::format(
        "\nlast run    {}, {}", format_date(run.updated),
        run.stopped_by == "-" ? "did not end cleanly" : "stopped by: " + run.stopped_by);
  }
  if (status.manifest.number == 0) return text + "\ncheckpoint  none yet\n";
  return text + fmt::format("\ncheckpoint  {}, of {} positions, {} ago\n", status.manifest.number,
                            with_commas(status.saved()), format_duration(status.checkpoint_age));
}

/// Each value is JSON.
std::vector<std::pair<std::string_view, std::string>> fields_of(const TreeStatus& status) {
  const RunStatus& run = status.run;
  const bool has_reason = !status.writer && std::ranges::all_of(run.stopped_by, ::islower);
  return {{"writing", fmt::to_string(status.writer.has_value())},
          {"calculated_positions", fmt::to_string(status.positions())},
          {"target", run.target > 0 ? fmt::to_string(run.target) : "null"},
          {"rate", fmt::format("{:.0f}", run.rate)},
          {"ranks", fmt::to_string(run.ranks)},
          {"memory_bytes", fmt::to_string(run.memory_bytes)},
          {"checkpoint", fmt::to_string(status.manifest.number)},
          {"checkpoint_positions", fmt::to_string(status.saved())},
          {"checkpoint_age_seconds", fmt::format("{:.0f}", status.checkpoint_age.count())},
          {"checkpoint_seconds", fmt::format("{:.3f}", run.checkpoint_seconds)},
          {"stopped_by", has_reason ? '"' + run.stopped_by + '"' : "null"}};
}

class Status : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"status", "Say whether a job is writing, how far it is, and its last checkpoint",
            "banyan status tree"};
  }

  std::vector<Option> options() override {
    Option tree = tree_argument(tree_);
    tree.required = false;
    return {tree,
            {"--job", "FILE", "Take the tree from this job file of `grow`",
             [this](const std::string& file) { job_file_ = file; }},
            {"--field", "NAME", "Print only this member of the JSON, or `tree`, for scripts",
             [this](const std::string& name) { field_ = name; }},
            json_flag(json_)};
  }

  int run() override {
    if (tree_.empty() && !job_file_.empty()) {
      Arguments job = read_job_file(job_file_, grow_command()->options());
      for (const std::string& tree : job["tree"].values) tree_ = tree;
    }
    if (tree_.empty()) {
      throw bad_input("status needs a tree",
                      "Name one, or give a job file that has the key `tree`.");
    }
    print(field_ == "tree" ? tree_.string() + '\n' : describe_tree(TreeStatus{tree_}));
    return 0;
  }

 private:
  [[nodiscard]] std::string describe_tree(const TreeStatus& status) const {
    std::vector<std::string> members;
    for (auto [name, value] : fields_of(status)) {
      members.push_back(fmt::format(R"("{}": {})", name, value));
      std::erase(value, '"');
      if (name == field_) return value + '\n';
    }
    if (!field_.empty()) {
      throw bad_input(fmt::format("--field: there is no '{}'", field_),
                      "See `banyan status --json`.");
    }
    return json_ ? fmt::format("{{{}}}\n", fmt::join(members, ", ")) : status_in_words(status);
  }

  Path tree_;
  Path job_file_;
  std::string field_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> status_command() { return std::make_unique<Status>(); }

}  // namespace banyan::cli
