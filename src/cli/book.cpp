#include "banyan/base/error.hpp"
#include "banyan/cli/commands.hpp"

namespace banyan::cli {
namespace {

class BookGroup : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"book", "Build, convert and read opening books", "banyan book make book.bin games.pgn"};
  }
  std::vector<Option> options() override { return {}; }
  int run() override { throw bad_input("book needs a command", "See `banyan book --help`."); }
};

}  // namespace

std::unique_ptr<Command> book_command() { return std::make_unique<BookGroup>(); }

}  // namespace banyan::cli
