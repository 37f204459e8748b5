#include <fmt/format.h>
#include <fmt/ranges.h>

#include "banyan/base/units.hpp"
#include "banyan/book/audit.hpp"
#include "banyan/chess/fen.hpp"
#include "banyan/chess/notation.hpp"
#include "banyan/cli/commands.hpp"
#include "banyan/cli/limit_options.hpp"
#include "banyan/cli/output.hpp"

namespace banyan::cli {
namespace {

std::string findings_json(std::span<const Finding> findings, std::string_view sequel_name,
                          bool chess960) {
  std::vector<std::string> objects;
  for (const Finding& found : findings) {
    objects.push_back(fmt::format(
        R"({{"fen": "{}", "start": "{}", "line": {}, "move": "{}", "san": "{}", "score": {}, )"
        R"("loss": {}, "best": "{}", "frequency": {:.6g}, "{}": {}}})",
        to_fen(found.position, chess960), to_fen(found.start, chess960),
        moves_json(found.line, chess960), to_uci(found.move.move, chess960),
        to_san(found.position, found.move.move), found.move.score,
        found.best.score - found.move.score, to_uci(found.best.move, chess960), found.frequency,
        sequel_name, moves_json(found.sequel, chess960)));
  }
  return fmt::format("[{}]", fmt::join(objects, ", "));
}

std::string finding_in_words(const Finding& found, bool chess960) {
  std::vector<Move> line = found.line;
  line.push_back(found.move.move);
  const int first_ply = found.start.side_to_move();
  const bool is_best = found.move.move == found.best.move;
  std::string text =
      fmt::format("{:7.2f}%  {}{}\n          {} for {}", 100 * found.frequency,
                  found.start == Position::start() ? "" : to_fen(found.start, chess960) + ": ",
                  line_to_san(found.start, line, first_ply), score_in_words(found.move.score),
                  side_name(found.position.side_to_move()));
  if (!found.sequel.empty()) {
    text += " after " + line_to_san(found.position.after(found.move.move), found.sequel,
                                    first_ply + static_cast<int>(line.size()));
  }
  if (is_best) return text + '\n';
  return text + fmt::format("; better is {} ({})\n", to_san(found.position, found.best.move),
                            score_in_words(found.best.score));
}

class BookAudit : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"book audit", "Show the book moves that a tree refutes, and good moves that it lacks",
            "banyan book audit repertoire.pgn tree --side white"};
  }

  std::vector<Option> options() override {
    return {
        {"book", "BOOK", "A book or games, of any format",
         [this](const std::string& text) { book_ = text; }, false, true},
        tree_argument(tree_),
        centipawns_option("--margin", "A move that loses more is refuted (default 50)", margin_),
        side_option("Judge only this side's moves", side_),
        plies_option("Only the first N half-moves", plies_),
        flag("--all", "List every finding, not only the 20 most frequent", all_),
        json_flag(json_)};
  }

  int run() override {
    const TreeView tree{TreeDirectory{tree_}};
    const bool chess960 = tree.manifest().settings.chess960;
    const LineGraph book{{&book_, 1}, plies_.value_or(kAllPlies), tell_line};
    const Audit audit = audit_book(book, tree, *margin_, side_);
    if (json_) {
      print(fmt::format(R"({{"positions": {}, "moves": {}, "uncovered_positions": {}, )"
                        R"("uncovered_moves": {}, "decided_moves": {}, )"
                        R"("refuted": {}, "missing": {}}})"
                        "\n",
                        audit.positions, audit.moves, audit.uncovered_positions,
                        audit.uncovered_moves, audit.decided_moves,
                        findings_json(audit.refuted, "refutation", chess960),
                        findings_json(audit.missing, "continuation", chess960)));
      return 0;
    }
    print_list(fmt::format("Moves that lose more than {} centipawns", *margin_), audit.refuted,
               chess960);
    print_list("Best moves that the book lacks", audit.missing, chess960);
    print(fmt::format("Not covered by the tree: {} of {} moves, in {} of {} positions.{}\n",
                      with_commas(audit.uncovered_moves), with_commas(audit.moves),
                      with_commas(audit.uncovered_positions), with_commas(audit.positions),
                      audit.uncovered_moves > 0 ? " `banyan import` adds them." : ""));
    if (audit.decided_moves > 0) {
      print(fmt::format(
          "Not judged, since the tablebases or the rules had decided the game: {} moves.\n",
          with_commas(audit.decided_moves)));
    }
    return 0;
  }

 private:
  void print_list(std::string_view title, std::span<const Finding> findings, bool chess960) const {
    const std::size_t shown = all_ ? findings.size() : std::min<std::size_t>(findings.size(), 20);
    print(fmt::format("{}: {}\n", title, with_commas(findings.size())));
    for (const Finding& found : findings.first(shown)) print(finding_in_words(found, chess960));
    print(shown < findings.size() ? "For the rest, give --all.\n\n" : "\n");
  }

  Path book_;
  Path tree_;
  std::optional<int> margin_ = kRefutationMargin;
  std::optional<int> plies_;
  std::optional<Color> side_;
  bool all_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> book_audit_command() { return std::make_unique<BookAudit>(); }

}  // namespace banyan::cli
