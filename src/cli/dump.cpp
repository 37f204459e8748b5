#include "banyan/cli/commands.hpp"
#include "banyan/cli/output.hpp"

namespace banyan::cli {
namespace {

class Dump : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"dump", "Print every expanded position as a line of JSON",
            "banyan dump tree > tree.jsonl"};
  }

  std::vector<Option> options() override {
    return {tree_argument(tree_),
            {"--json", "", "Changes nothing: a dump is always JSON", [](const std::string&) {}}};
  }

  int run() override {
    const TreeView tree{TreeDirectory{tree_}};
    std::string line;
    for_each_analysis(tree, [&](const Analysis& analysis) {
      line.clear();
      append_json(line, tree, analysis);
      print(line);
    });
    return 0;
  }

 private:
  Path tree_;
};

}  // namespace

std::unique_ptr<Command> dump_command() { return std::make_unique<Dump>(); }

}  // namespace banyan::cli
