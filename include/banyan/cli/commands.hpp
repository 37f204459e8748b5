#pragma once

#include <memory>

#include "banyan/base/files.hpp"
#include "banyan/cli/command.hpp"

namespace banyan::cli {

std::unique_ptr<Command> grow_command();
std::unique_ptr<Command> stop_command();
std::unique_ptr<Command> status_command();
std::unique_ptr<Command> query_command();
std::unique_ptr<Command> dump_command();
std::unique_ptr<Command> inspect_command();
std::unique_ptr<Command> cleanup_command();
std::unique_ptr<Command> widen_command();
std::unique_ptr<Command> report_command();
std::unique_ptr<Command> book_command();
std::unique_ptr<Command> book_make_command();
std::unique_ptr<Command> book_probe_command();
std::unique_ptr<Command> book_dump_command();
std::unique_ptr<Command> book_learn_command();
std::unique_ptr<Command> import_command();
std::unique_ptr<Command> export_command();
std::unique_ptr<Command> book_audit_command();
std::unique_ptr<Command> uci_command();
std::unique_ptr<Command> perft_command();

[[nodiscard]] Option tree_argument(Path& target);
[[nodiscard]] Option json_flag(bool& target);

}  // namespace banyan::cli
