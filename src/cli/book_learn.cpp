#include <fmt/format.h>

#include "banyan/base/units.hpp"
#include "banyan/book/learn.hpp"
#include "banyan/cli/book_output.hpp"
#include "banyan/cli/commands.hpp"
#include "banyan/cli/output.hpp"

namespace banyan::cli {
namespace {

class BookLearn : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"book learn", "Record in a .h5 book how a program fared with each move",
            "banyan book learn book.h5 match.pgn --player \"Stockfish 16\""};
  }

  std::vector<Option> options() override {
    return {book_argument(book_),
            {"games", "FILE", "PGN files; - is standard input",
             [this](const std::string& text) { games_.emplace_back(text); }, true, true},
            {"--player", "NAME", "The program, as the White and Black tags name it",
             [this](const std::string& text) { player_ = text; }, false, true},
            json_flag(json_)};
  }

  int run() override {
    if (player_.empty()) throw bad_input("--player: the name is empty", "Name the program.");
    const LearnReport report =
        learn(book_, games_, player_, [](const std::string& warning) { tell(warning + '\n'); });
    print(json_ ? fmt::format(R"({{"games": {}, "skipped": {}, "learnt": {}, "known": {}, )"
                              R"("unfinished": {}, "moves": {}}})"
                              "\n",
                              report.games, report.skipped, report.learnt, report.known,
                              report.unfinished, report.moves)
                : fmt::format("{}: games learnt {}, known already {}, unfinished {}, skipped {}; "
                              "book moves updated {}.\n",
                              book_.string(), with_commas(report.learnt), with_commas(report.known),
                              with_commas(report.unfinished), with_commas(report.skipped),
                              with_commas(report.moves)));
    return 0;
  }

 private:
  Path book_;
  std::vector<Path> games_;
  std::string player_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> book_learn_command() { return std::make_unique<BookLearn>(); }

}  // namespace banyan::cli
