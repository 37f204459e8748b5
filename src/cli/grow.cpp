#include <fmt/format.h>

#include <array>

#include "banyan/cli/commands.hpp"
#include "banyan/cli/limit_options.hpp"
#include "banyan/cli/on_ranks.hpp"
#include "banyan/cli/output.hpp"
#include "banyan/cli/plan_text.hpp"
#include "banyan/cli/progress.hpp"
#include "banyan/cli/scoring_options.hpp"
#include "banyan/grow/signals.hpp"

namespace banyan::cli {
namespace {

/// Indexed by StopReason.
constexpr std::array kEndings{
    "The target is reached.",
    "The time is up. Run the command again to go on.",
    "Stopped on request. Run the command again to go on.",
    "Memory is full. To go on, use more nodes or raise --memory.",
    "A partition has no addresses left. Run `banyan widen`, if you have not.",
    "No open leaf is left: the scores are final."};

std::uint64_t parse_positive_count(const std::string& text) {
  const std::uint64_t count = parse_count(text);
  if (count == 0) throw bad_input("the count is 0", "Give at least 1.");
  return count;
}

std::uint64_t parse_memory(const std::string& text) {
  const std::uint64_t bytes = parse_size(text);
  if (bytes < parse_size("1M")) {
    throw bad_input(fmt::format("'{}' is only {} bytes", text, bytes), "Add a unit, as in 4G.");
  }
  return bytes;
}

class Grow : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"grow", "Create a tree, or continue it",
            "mpirun -n 8 banyan grow tree --positions 200M", true};
  }

  std::vector<Option> options() override {
    const auto into = [](auto& target, auto parse) {
      return [&target, parse](const std::string& text) { target = parse(text); };
    };
    std::vector<Option> options = {
        tree_argument(request_.tree),
        {"--root", "FEN", "Grow below this position, adding it if need be (repeatable)",
         [this](const std::string& fen) { request_.root_fens.push_back(fen); }, true},
        {"--roots", "FILE", "The same for each FEN or EPD line of a file",
         into(request_.roots_file, std::identity{})},
        {"--focus", "FILE", "Add these games, and from now on grow evenly below their ends",
         [this](const std::string& file) {
           request_.line_files = {file};
           request_.sets_focus = true;
         }},
        flag("--no-focus", "Drop the focus, and grow below every root again", request_.sets_focus),
        {"--positions", "N", "Stop when the tree has calculated this many in all (200M, 5B)",
         into(request_.positions, parse_count)},
        {"--time", "D", "Stop after this long (30s, 12h), then checkpoint",
         into(request_.time, parse_duration)},
        {"--finish-within", "D", "Stop early enough to have checkpointed by then",
         into(request_.finish_within, parse_duration)},
        {"--memory", "SIZE", "Stop before a rank uses this much (default: its share of the node)",
         into(request_.memory_bytes, parse_memory)},
        {"--checkpoint-every", "D", "Default: every few minutes, within 5% of the run",
         into(request_.checkpoint_every, parse_duration)},
        {"--snapshot-every", "N", "Default: at each 10% of growth, and every 5B positions",
         into(request_.snapshot_every, parse_positive_count)},
        flag("--chess960", "Create a tree of Chess960", request_.chess960),
        flag("--dry-run", "Say what the target needs, from a trial of a few seconds", dry_run_),
        json_flag(json_)};
    std::ranges::move(scoring_options(request_), std::back_inserter(options));
    options.push_back({"--preset", "NAME", "Set the next three for a purpose: " + preset_names(),
                       into(request_.preset, preset_named)});
    for (const NumericSetting& setting : kNumericSettings) {
      options.push_back(
          {fmt::format("--{}", setting.name), "N",
           fmt::format("{} (default {})", setting.meaning, Settings{}.*setting.member),
           [this, &setting](const std::string& text) {
             request_.settings[std::string{setting.name}] =
                 parse_count_within(text, setting.lowest, setting.highest);
           }});
    }
    return options;
  }

  int run() override {
    catch_stop_signals();
    request_.warn = tell_line;
    return run_on_ranks([this](const Comm& comm) {
      if (dry_run_) return print_plan(comm);
      ProgressPrinter progress{request_};
      const JobResult result = run_job(comm, request_, progress);
      progress.erase_live_lines();
      comm.on_leader([&] {
        print_result(result, progress);
        finish_output();  // A launcher that was interrupted kills its ranks before MPI has ended.
      });
      return 0;
    });
  }

 protected:
  GrowRequest& request() { return request_; }

 private:
  [[nodiscard]] int print_plan(const Comm& comm) const {
    const Plan plan = plan_growth(comm, request_, [&](const GrowRequest& trial) {
      JobObserver deaf;
      return run_job(comm, trial, deaf);
    });
    comm.on_leader([&] { print(json_ ? plan_as_json(plan) : plan_in_words(plan)); });
    return 0;
  }

  void print_result(const JobResult& result, const ProgressPrinter& progress) const {
    std::string ending = kEndings.at(static_cast<std::size_t>(result.stopped_by));
    if (result.line_positions_left > 0) {
      ending += fmt::format(" Positions of the lines still to expand: {}.",
                            with_commas(result.line_positions_left));
    } else if (request_.ends_with_lines && result.stopped_by == StopReason::kTarget) {
      ending = "Every line is in the tree.";
    }
    const Manifest& manifest = result.manifest;
    const ScorerWork& work = result.work;
    if (json_) {
      std::string members =
          fmt::format(R"("stopped_by": "{}", "digest": "{:016x}", "run_seconds": {:.3f})",
                      name_of(result.stopped_by), manifest.digest, result.elapsed.count());
      if (!request_.line_files.empty()) {
        members += fmt::format(R"(, "line_positions_left": {})", result.line_positions_left);
      }
      if (manifest.scoring.is_slow()) {
        members += fmt::format(
            R"(, "workers": {}, "searches": {}, "searches_recalled": {}, "search_seconds": {:.3f})",
            work.workers, work.searched, work.recalled, work.busy.count());
      }
      // A run that is stopped before the roots of a new tree are scored has no snapshot.
      print(metrics_json(members, result.history.empty() ? History(1) : result.history));
      return;
    }
    print(fmt::format("{}\n{}: {} positions, {} expanded, {} draws; digest {:016x}\n", ending,
                      request_.tree.string(), with_commas(manifest.tally[Tally::kCalculated]),
                      with_commas(manifest.tally[Tally::kExpanded]),
                      with_commas(manifest.tally.draws()), manifest.digest));
    if (progress.rate() > 0) {
      print(fmt::format("this run: {}, {} positions a second\n", format_duration(result.elapsed),
                        format_count(progress.rate())));
    }
    if (work.searched + work.recalled > 0) {
      print(fmt::format(
          "{} searches, and {} from the journal; the workers were busy {:.0f}% of the time\n",
          with_commas(work.searched), with_commas(work.recalled),
          100 * work.busy / result.elapsed / static_cast<double>(work.workers)));
    }
    if (const auto verdict = progress.verdict()) print(*verdict + '\n');
  }

  GrowRequest request_;
  bool dry_run_ = false;
  bool json_ = false;
};

/// A run of `grow` that ends once its lines are expanded.
class Import : public Grow {
 public:
  Import() { request().ends_with_lines = true; }

  [[nodiscard]] Description describe() const override {
    return {"import", "Grow the lines of games or books into a tree, creating it if need be",
            "banyan import tree repertoire.pgn --engine stockfish --depth 20", true};
  }

  std::vector<Option> options() override {
    std::vector<Option> options = Grow::options();
    std::erase_if(options, [](const Option& option) {
      return option.name.ends_with("focus") || option.name == "--dry-run";
    });
    options.insert(
        options.begin() + 1,
        {{"input", "FILE", "Games or books, of any format",
          [this](const std::string& file) { request().line_files.emplace_back(file); }, true, true},
         plies_option("Only the first N half-moves of each line", request().line_plies)});
    return options;
  }
};

}  // namespace

std::unique_ptr<Command> grow_command() { return std::make_unique<Grow>(); }
std::unique_ptr<Command> import_command() { return std::make_unique<Import>(); }

}  // namespace banyan::cli
