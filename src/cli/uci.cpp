#include <iostream>

#include "banyan/cli/commands.hpp"
#include "banyan/uci/session.hpp"

namespace banyan::cli {
namespace {

class Uci : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"uci", "Be a UCI engine that answers from a tree",
            "banyan uci tree --engine stockfish"};
  }

  std::vector<Option> options() override {
    const auto into = [](std::string& target) {
      return [&target](const std::string& text) { target = text; };
    };
    return {{"tree", "DIR", "The tree's directory", into(setup_.tree)},
            {"--book", "BOOK", "A .bin, .ctg or .h5 file, for positions outside the tree",
             into(setup_.book)},
            {"--engine", "COMMAND", "Plays outside both (default: the built-in search)",
             into(setup_.engine)},
            {"--syzygy", "DIR", "Endgame tables (default: the tree's)", into(setup_.tables)}};
  }

  int run() override {
    serve_uci(std::cin, std::cout, setup_);
    return 0;
  }

 private:
  PlayerSetup setup_;
};

}  // namespace

std::unique_ptr<Command> uci_command() { return std::make_unique<Uci>(); }

}  // namespace banyan::cli
