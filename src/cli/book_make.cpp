#include <fmt/format.h>

#include "banyan/base/units.hpp"
#include "banyan/book/verdicts.hpp"
#include "banyan/cli/book_options.hpp"
#include "banyan/cli/book_output.hpp"
#include "banyan/cli/commands.hpp"
#include "banyan/cli/limit_options.hpp"
#include "banyan/cli/output.hpp"
#include "banyan/cli/overwriting.hpp"
#include "banyan/cli/terminal.hpp"

namespace banyan::cli {
namespace {

/// A live bar on a terminal, and a plain line now and then in a log.
class BuildBar {
 public:
  ~BuildBar() { erase(); }

  void show(const BuildProgress& progress) {
    const Seconds elapsed = Clock::now() - start_;
    if (elapsed < next_) return;
    next_ = elapsed + Seconds{terminal_.can_redraw() ? 0.1 : 30};
    std::string line = progress.is_writing ? "Writing" : "Reading";
    if (const auto share = progress.share_done) {
      constexpr int kWidth = 24;
      const std::string done(static_cast<std::size_t>(std::min(*share, 1.0) * kWidth), '#');
      line += fmt::format(" [{:.<{}}] {:3.0f}%", done, kWidth, 100 * *share);
    }
    line += fmt::format(" {} games, {}", with_commas(progress.games), format_duration(elapsed));
    erase();
    is_shown_ = terminal_.can_redraw();
    terminal_.show(is_shown_ ? terminal_.fit(line) : line + '\n');
  }

  void erase() {
    if (std::exchange(is_shown_, false)) terminal_.show("\r\x1b[K");
  }

 private:
  Terminal terminal_;
  Clock::time_point start_ = Clock::now();
  Seconds next_{terminal_.can_redraw() ? 0.2 : 5};
  bool is_shown_ = false;
};

class BookMake : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"book make", "Build, convert or merge books: any inputs, one output",
            "banyan book make book.bin games.pgn.zst --min-elo 2400"};
  }

  std::vector<Option> options() override {
    std::vector<Option> all{
        {"output", "FILE", "A .bin, .ctg, .h5, .pgn, .epd or .txt file",
         [this](const std::string& text) { output_ = text; }, false, true},
        {"input", "FILE",
         "Files of those formats; text may be .gz, .bz2 or .zst; - is standard input",
         [this](const std::string& text) { inputs_.emplace_back(text); }, true, true}};
    std::ranges::move(build_options(build_), std::back_inserter(all));
    all.push_back({"--tree", "DIR", "Weigh by this tree's scores too, and bar what it refutes",
                   [this](const std::string& text) { tree_ = text; }});
    all.push_back(centipawns_option(
        "--margin", "With --tree: a move that loses more is refuted (default 50)", margin_));
    all.push_back(force_flag(force_));
    all.push_back(json_flag(json_));
    return all;
  }

  int run() override {
    if (!force_) refuse_to_destroy(output_, inputs_);
    const BuildReport report = build();
    tell_notes(report.notes);
    if (report.entries == 0) {
      tell(fmt::format("Warning: {} has no moves.{}\n", output_.string(),
                       report.notes.empty() ? "" : " The lines above say what was left out."));
    }
    print(json_ ? as_json(report) : in_words(report));
    return 0;
  }

 private:
  BuildReport build() {
    BuildBar bar;
    build_.on_progress = [&](const BuildProgress& progress) { bar.show(progress); };
    build_.warn = [&](const std::string& warning) {
      bar.erase();
      tell(warning + '\n');
    };
    if (margin_ && !tree_) throw bad_input("--margin needs a tree", "Add --tree DIR.");
    std::optional<TreeView> tree;
    if (tree_) {
      tree.emplace(TreeDirectory{*tree_});
      build_.revise = [&](BookNode& node) {
        revise_by_tree(node, *tree, margin_.value_or(kRefutationMargin), build_.weighting);
      };
    }
    BookBuilder builder{output_, with_resources(build_)};
    builder.read(inputs_);
    return builder.finish();
  }

  static std::string as_json(const BuildReport& report) {
    return fmt::format(R"({{"games": {}, "skipped": {}, "used": {}, "filtered": {}, "plies": {}, )"
                       R"("cut_by_plies": {}, "variations_passed_over": {}, "entries": {}}})"
                       "\n",
                       report.games, report.skipped, report.games - report.filtered,
                       report.filtered, report.plies, report.cut_by_ply_limit,
                       report.variations_passed_over, report.entries);
  }

  [[nodiscard]] std::string in_words(const BuildReport& report) const {
    std::string text = fmt::format("{}: {} {}.", output_.string(), with_commas(report.entries),
                                   report.entries == 1 ? "move" : "moves");
    if (report.games > 0) {
      text += fmt::format(" Games: {} read, {} used, {} skipped.", with_commas(report.games),
                          with_commas(report.games - report.filtered), with_commas(report.skipped));
    }
    return text + '\n';
  }

  Path output_;
  std::vector<Path> inputs_;
  BuildOptions build_{.threads = 0, .memory_bytes = 0};
  std::optional<Path> tree_;
  std::optional<int> margin_;
  bool force_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> book_make_command() { return std::make_unique<BookMake>(); }

}  // namespace banyan::cli
