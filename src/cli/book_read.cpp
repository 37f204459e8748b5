// `book probe` and `book dump`.

#include <fmt/format.h>

#include <algorithm>

#include "banyan/chess/notation.hpp"
#include "banyan/cli/book_output.hpp"
#include "banyan/cli/commands.hpp"
#include "banyan/cli/output.hpp"

namespace banyan::cli {
namespace {

class BookProbe : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"book probe", "Show a book's moves in a position",
            "banyan book probe book.bin --moves \"1.e4 c5\""};
  }

  std::vector<Option> options() override {
    return {book_argument(book_),
            {"fen", "FEN", "The position (default: the start position)",
             [this](const std::string& field) { fen_ += (fen_.empty() ? "" : " ") + field; }, true},
            {"--moves", "MOVES", "Moves to play from there first, in SAN or UCI",
             [this](const std::string& text) { moves_ = text; }},
            flag("--avoid-repetition", "Leave out moves that return to a position of --moves",
                 avoids_repetition_),
            json_flag(json_)};
  }

  int run() override {
    const auto book = open_book(book_);
    tell_notes(book->faults(), book_);
    BookPosition place = fen_.empty() ? BookPosition{} : BookPosition::parse(fen_);
    std::vector<Position> history{place.position};
    for (const Move move :
         parse_moves(place.position, moves_, has_chess960_castling(place.position))) {
      place = place.after(move);
      history.push_back(place.position);
    }
    BookNode node = book->probe(place);
    const std::size_t repeating = std::erase_if(node.moves, [&](const BookMove& move) {
      return avoids_repetition_ && std::ranges::count(history, place.position.after(move.move)) > 0;
    });
    if (node.moves.empty()) {
      if (json_) print(book_node_json(node));
      throw Error{Fault::kAnswerIsNo,
                  fmt::format("{}: no book move{} in {}", book_.string(),
                              repeating > 0 ? " avoids a repetition" : "", place.fen()),
                  "`banyan book dump` lists the book's positions."};
    }
    print(json_ ? book_node_json(node)
                : fmt::format("{}\n{}\n\n{}", diagram(place.position), place.fen(),
                              book_moves_table(node)));
    return 0;
  }

 private:
  Path book_;
  std::string fen_;
  std::string moves_;
  bool avoids_repetition_ = false;
  bool json_ = false;
};

class BookDump : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"book dump", "Print every position of a book as a line of JSON",
            "banyan book dump book.h5 > book.jsonl"};
  }

  std::vector<Option> options() override {
    return {book_argument(book_),
            {"--json", "", "Changes nothing: a dump is always JSON", [](const std::string&) {}}};
  }

  int run() override {
    const auto book = open_book(book_);
    tell_notes(book->faults(), book_);
    const Notes left_out = book->for_each_node([](BookNode node) {
      weigh(node);
      print(book_node_json(node));
    });
    tell_notes(left_out, book_);
    return 0;
  }

 private:
  Path book_;
};

}  // namespace

std::unique_ptr<Command> book_probe_command() { return std::make_unique<BookProbe>(); }
std::unique_ptr<Command> book_dump_command() { return std::make_unique<BookDump>(); }

}  // namespace banyan::cli
