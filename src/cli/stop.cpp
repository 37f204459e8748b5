#include <fmt/format.h>

#include <thread>

#include "banyan/base/units.hpp"
#include "banyan/cli/commands.hpp"
#include "banyan/cli/output.hpp"
#include "banyan/store/writer_lock.hpp"

namespace banyan::cli {
namespace {

class Stop : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"stop", "Ask the running job to checkpoint and end, and wait until it has",
            "banyan stop tree"};
  }

  std::vector<Option> options() override {
    return {tree_argument(tree_), flag("--no-wait", "Only ask", no_wait_), json_flag(json_)};
  }

  int run() override {
    const auto writer = find_writer(tree_);
    if (writer) {
      request_stop(tree_);
      tell(fmt::format("Asked {} to checkpoint and end.\n", *writer));
      while (!no_wait_ && find_writer(tree_) == writer) std::this_thread::sleep_for(Seconds{0.1});
    }
    std::string text;
    if (writer && !no_wait_ && !TreeDirectory{tree_}.find_manifest()) {
      text = "The job has ended, before its first checkpoint.\n";
    } else if (!writer || !no_wait_) {
      const Manifest manifest = TreeDirectory{tree_}.manifest();
      text = fmt::format("{}. Checkpoint {} holds {} positions.\n",
                         writer ? "The job has ended" : "No job is running", manifest.number,
                         with_commas(manifest.tally[Tally::kCalculated]));
    }
    print(json_ ? fmt::format("{{\"was_running\": {}}}\n", writer.has_value()) : text);
    return 0;
  }

 private:
  Path tree_;
  bool no_wait_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> stop_command() { return std::make_unique<Stop>(); }

}  // namespace banyan::cli
