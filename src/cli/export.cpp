#include "banyan/book/export.hpp"

#include <fmt/format.h>

#include "banyan/base/units.hpp"
#include "banyan/chess/notation.hpp"
#include "banyan/cli/book_options.hpp"
#include "banyan/cli/book_output.hpp"
#include "banyan/cli/commands.hpp"
#include "banyan/cli/limit_options.hpp"
#include "banyan/cli/output.hpp"
#include "banyan/cli/overwriting.hpp"

namespace banyan::cli {
namespace {

class Export : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"export", "Write a tree as a book, PGN or EPD",
            "banyan export tree book.bin --side white --margin 80"};
  }

  std::vector<Option> options() override {
    using Text = const std::string&;
    return {tree_argument(tree_),
            {"output", "FILE", "A .bin, .ctg, .h5, .pgn, .epd or .txt file",
             [this](Text text) { output_ = text; }, false, true},
            {"--root", "FEN", "Only what lies below this position",
             [this](Text text) { limits_.root = BookPosition::parse(text); }},
            {"--moves", "MOVES", "Only what lies below these moves, from --root or the first root",
             [this](Text text) { moves_ = text; }},
            plies_option("Only this many half-moves from there", limits_.plies),
            centipawns_option(
                "--margin", "The moves that lose at most this (default: the best and the expanded)",
                limits_.margin),
            side_option("A repertoire: only the best moves of this side", limits_.side),
            centipawns_option("--balanced", "Openings of --plies half-moves that score within this",
                              limits_.balanced),
            {"--follow", "FILE", "Copy this PGN, adding scores, refutations and better moves",
             [this](Text text) { follow_ = text; }},
            force_flag(force_),
            json_flag(json_)};
  }

  int run() override {
    const TreeView tree{TreeDirectory{tree_}};
    if (!force_) refuse_to_destroy(output_, {});
    if (!moves_.empty()) {
      if (!limits_.root) limits_.root = BookPosition{tree.manifest().roots.at(0)};
      limits_.lead_in =
          parse_moves(limits_.root->position, moves_, tree.manifest().settings.chess960);
    }
    const ExportReport report =
        follow_ ? annotate(tree)
                : export_tree(tree, output_, limits_,
                              with_resources({.threads = 0, .memory_bytes = 0}));
    tell_notes(report.notes);
    print(json_ ? fmt::format("{{\"positions\": {}, \"entries\": {}}}\n", report.positions,
                              report.moves)
                : fmt::format("{}: positions {}, moves {}.\n", output_.string(),
                              with_commas(report.positions), with_commas(report.moves)));
    return 0;
  }

 private:
  [[nodiscard]] ExportReport annotate(const TreeView& tree) const {
    if (limits_.root || limits_.plies || limits_.balanced) {
      throw bad_input("--follow keeps every move of its file",
                      "Leave out --root, --moves, --plies and --balanced.");
    }
    return annotate_games(tree, *follow_, output_, limits_, tell_line);
  }

  Path tree_;
  Path output_;
  std::string moves_;
  std::optional<Path> follow_;
  ExportLimits limits_;
  bool force_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace banyan::cli
