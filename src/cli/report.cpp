#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "banyan/chess/fen.hpp"
#include "banyan/chess/notation.hpp"
#include "banyan/cli/commands.hpp"
#include "banyan/cli/output.hpp"
#include "banyan/cli/python.hpp"

namespace banyan::cli {
namespace {

// FEN, SAN and scores hold nothing that JSON escapes.
std::string main_line_json(const TreeView& tree, const Position& root, const ScoredMove& first) {
  constexpr std::size_t kMostPlies = 40;
  std::vector<Move> line = best_line(tree, root.after(first.move));
  line.insert(line.begin(), first.move);
  line.resize(std::min(line.size(), kMostPlies));
  Position end = root;
  for (const Move move : line) end = end.after(move);
  std::string score = "Draw";
  if (first.score != 0) {
    score = fmt::format("{}: {}", side_name(root.side_to_move()), score_in_words(first.score));
  }
  const bool chess960 = tree.manifest().settings.chess960;
  return fmt::format(
      R"({{"root": "{}", "moves": "{}", "score": "{}", "end": "{}"}})", to_fen(root, chess960),
      line_to_san(root, line, root.side_to_move() == kBlack ? 1 : 0), score, to_fen(end, chess960));
}

/// Empty for a log, and for a directory to which only the HDF5 files were copied.
std::string main_lines_json(const Path& source) {
  constexpr std::size_t kMostRoots = 6;
  constexpr std::size_t kLinesForEach = 3;
  const auto is_checkpoint = [](const Path& path) {
    return path.filename().string().starts_with("checkpoint-");
  };
  std::error_code not_a_directory;
  if (std::ranges::none_of(std::filesystem::directory_iterator{source, not_a_directory},
                           is_checkpoint)) {
    return "[]";
  }
  const TreeView tree{TreeDirectory{source}};
  const std::span<const Position> roots = tree.manifest().roots;
  std::vector<std::string> lines;
  for (const Position& root : roots.first(std::min(roots.size(), kMostRoots))) {
    const auto analysis = analyse(tree, root);
    for (std::size_t i = 0; analysis && i < std::min(analysis->moves.size(), kLinesForEach); ++i) {
      lines.push_back(main_line_json(tree, root, analysis->moves[i]));
    }
  }
  return fmt::format("[{}]", fmt::join(lines, ", "));
}

class Report : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"report", "Write an HTML page on whether new draws are becoming rarer",
            "banyan report tree -o report.html"};
  }

  std::vector<Option> options() override {
    return {{"tree", "DIR", "A tree, its snapshots.h5 or a CSV log; several are compared",
             [this](const std::string& path) { sources_.push_back(path); }, true, true},
            {"-o", "FILE.html", "The page to write (default: report.html)",
             [this](const std::string& path) { passed_on_.push_back("--output=" + path); }},
            {"--csv", "FILE.csv", "Also write the classic log here",
             [this](const std::string& path) { passed_on_.push_back("--csv=" + path); }},
            json_flag(json_)};
  }

  int run() override {
    std::vector<std::string> lines(sources_.size());
    std::ranges::transform(sources_, lines.begin(), main_lines_json);
    std::vector<std::string> arguments = passed_on_;
    if (json_) arguments.emplace_back("--json");
    arguments.insert(
        arguments.end(),
        {"--lines", inherited_file(fmt::format("[{}]", fmt::join(lines, ", "))), "--"});
    arguments.insert(arguments.end(), sources_.begin(), sources_.end());
    run_analysis(std::move(arguments));
  }

 private:
  std::vector<std::string> sources_;
  std::vector<std::string> passed_on_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<Report>(); }

}  // namespace banyan::cli
