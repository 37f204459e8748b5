#include "banyan/upkeep/widen.hpp"

#include <fmt/format.h>

#include "banyan/cli/commands.hpp"
#include "banyan/cli/on_ranks.hpp"
#include "banyan/cli/output.hpp"

namespace banyan::cli {
namespace {

class Widen : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"widen", "Change to 42-bit addresses, which hold four times the positions",
            "banyan widen tree", true};
  }

  std::vector<Option> options() override {
    return {tree_argument(tree_), threads_option(threads_), json_flag(json_)};
  }

  int run() override {
    return run_on_cores(threads_, [this](const Comm& comm) {
      const WidenResult result = widen(comm, TreeDirectory{tree_});
      comm.on_leader([&] { print(in_words_or_json(result)); });
      return 0;
    });
  }

 private:
  [[nodiscard]] std::string in_words_or_json(const WidenResult& result) const {
    const int bits = result.manifest.settings.layout.address_bits();
    if (json_) {
      return fmt::format("{{\"address_bits\": {}, \"was_wide\": {}, \"digest\": \"{:016x}\"}}\n",
                         bits, result.was_wide, result.manifest.digest);
    }
    return fmt::format("{}: {} has {}-bit addresses; digest {:016x}\n", tree_.string(),
                       result.was_wide ? "already" : "now", bits, result.manifest.digest);
  }

  Path tree_;
  std::optional<int> threads_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> widen_command() { return std::make_unique<Widen>(); }

}  // namespace banyan::cli
