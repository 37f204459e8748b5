#include <array>
#include <chrono>
#include <thread>

#include "banyan/cli/arguments.hpp"
#include "banyan/cli/commands.hpp"
#include "banyan/cli/output.hpp"
#include "banyan/cluster/session.hpp"

int main(int argc, char** argv) {
  using namespace banyan;
  try {
    const std::array commands{cli::grow_command(), cli::stop_command(), cli::query_command(),
                              cli::dump_command(), cli::perft_command()};
    cli::Command* command = cli::parse_arguments(commands, argc, argv);
    const int exit_code = command != nullptr ? command->run() : 0;
    cli::finish_output();
    return exit_code;
  } catch (...) {
    const Error error = current_error();
    if (is_first_process()) return cli::complain(error);
    // The first process has the same complaint. Its launcher may end it as soon as this one exits.
    std::this_thread::sleep_for(std::chrono::milliseconds{500});
    return static_cast<int>(error.fault());
  }
}
