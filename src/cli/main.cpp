#include <array>
#include <chrono>
#include <thread>

#include "banyan/cli/arguments.hpp"
#include "banyan/cli/commands.hpp"
#include "banyan/cli/on_ranks.hpp"
#include "banyan/cli/output.hpp"
#include "banyan/cluster/session.hpp"

namespace banyan::cli {
namespace {

/// Throws what every process of a launcher would throw alike.
int run(int argc, char** argv) {
  const std::array commands{
      grow_command(),       stop_command(),       status_command(),     query_command(),
      dump_command(),       inspect_command(),    cleanup_command(),    widen_command(),
      report_command(),     import_command(),     export_command(),     uci_command(),
      book_command(),       book_make_command(),  book_probe_command(), book_dump_command(),
      book_learn_command(), book_audit_command(), perft_command()};
  Command* command = nullptr;
  try {
    command = parse_arguments(commands, argc, argv);
  } catch (const SetupError& error) {
    return fail_on_ranks(error);
  }
  try {
    const int exit_code = command != nullptr ? command->run() : 0;
    finish_output();
    return exit_code;
  } catch (...) {
    // A script on each node may run a reader of its own, whose failure no other process knows of.
    if (command != nullptr && command->describe().runs_on_ranks) throw;
    return complain(current_error());
  }
}

}  // namespace
}  // namespace banyan::cli

int main(int argc, char** argv) {
  using namespace banyan;
  try {
    return cli::run(argc, argv);
  } catch (...) {
    const Error error = current_error();
    if (is_first_process()) return cli::complain(error);
    // The first process has the same complaint. Its launcher may end it as soon as this one exits.
    std::this_thread::sleep_for(std::chrono::milliseconds{500});
    return static_cast<int>(error.fault());
  }
}
