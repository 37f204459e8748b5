#include "banyan/cli/commands.hpp"

#include "banyan/base/error.hpp"

namespace banyan::cli {

Option tree_argument(Path& target) {
  const auto set = [&target](const std::string& text) {
    if (text.empty()) throw bad_input("the name is empty", "Name a directory.");
    target = text;
  };
  return {"tree", "DIR", "The tree's directory", set, false, true};
}

Option json_flag(bool& target) { return flag("--json", "Print JSON instead of text", target); }

}  // namespace banyan::cli
