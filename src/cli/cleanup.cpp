#include "banyan/upkeep/cleanup.hpp"

#include <fmt/format.h>

#include "banyan/cli/commands.hpp"
#include "banyan/cli/on_ranks.hpp"
#include "banyan/cli/output.hpp"

namespace banyan::cli {
namespace {

class Cleanup : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"cleanup", "Drop orphans, and on request decided lines or whole roots",
            "banyan cleanup tree --above 200 --dry-run", true};
  }

  std::vector<Option> options() override {
    return {tree_argument(tree_),
            {"--above", "CP", "Also cut what lies under positions scored beyond this, either way",
             [this](const std::string& text) {
               request_.above = std::min<std::uint64_t>(parse_count(text), kMate);
             }},
            {"--drop-root", "FEN", "Retire this root, and what only it reaches (repeatable)",
             [this](const std::string& fen) { request_.dropped_root_fens.push_back(fen); }, true},
            flag("--dry-run", "Only say what would go", request_.dry_run),
            threads_option(threads_),
            json_flag(json_)};
  }

  int run() override {
    return run_on_cores(threads_, [this](const Comm& comm) {
      const CleanupResult result = clean_up(comm, TreeDirectory{tree_}, request_);
      comm.on_leader([&] {
        if (const auto cut = result.before.focus.size() - result.after.focus.size()) {
          tell(fmt::format(
              "Lines of the focus that were cut: {}. `grow --focus` brings them back.\n", cut));
        }
        print(json_ ? as_json(result) : as_text(result));
      });
      return 0;
    });
  }

 private:
  [[nodiscard]] std::string as_json(const CleanupResult& result) const {
    const Tally& before = result.before.tally;
    return fmt::format(R"({{"dry_run": {}, "dropped_roots": {}, "dropped_positions": {}, )"
                       R"("dropped_expanded_positions": {}, "dropped_orphan_records": {}, )"
                       R"("stored_positions": {}, "expanded_positions": {}, "digest": "{:016x}"}})"
                       "\n",
                       request_.dry_run, result.dropped_roots, result.dropped_records,
                       result.dropped_blocks, before[Tally::kOrphans],
                       before[Tally::kStored] - result.dropped_records,
                       before[Tally::kExpanded] - result.dropped_blocks, result.after.digest);
  }

  [[nodiscard]] std::string as_text(const CleanupResult& result) const {
    if (!result.drops_anything()) return fmt::format("{}: nothing to drop\n", tree_.string());
    const Tally& before = result.before.tally;
    return fmt::format(
        "{}: {} {} of {} positions ({} expanded), {} orphan records and {} of {} roots\n",
        tree_.string(), request_.dry_run ? "would drop" : "dropped",
        with_commas(result.dropped_records), with_commas(before[Tally::kStored]),
        with_commas(result.dropped_blocks), with_commas(before[Tally::kOrphans]),
        with_commas(result.dropped_roots), with_commas(result.before.roots.size()));
  }

  Path tree_;
  CleanupRequest request_;
  std::optional<int> threads_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> cleanup_command() { return std::make_unique<Cleanup>(); }

}  // namespace banyan::cli
