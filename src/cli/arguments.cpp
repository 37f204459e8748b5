#include "banyan/cli/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "banyan/base/error.hpp"
#include "banyan/cli/man_page.hpp"
#include "banyan/cli/on_ranks.hpp"
#include "banyan/cli/output.hpp"
#include "banyan/cluster/session.hpp"

namespace banyan::cli {
namespace {

/// Splits a name such as "grow" or "book make". The group must have been declared.
std::pair<CLI::App*, std::string> group_and_word(CLI::App& app, const std::string& name) {
  const std::size_t blank = name.find(' ');
  if (blank == std::string::npos) return {&app, name};
  return {app.get_subcommand(name.substr(0, blank)), name.substr(blank + 1)};
}

void declare(CLI::App& app, Command& command) {
  const Command::Description about = command.describe();
  const auto [group, word] = group_and_word(app, about.name);
  CLI::App& parser = *group->add_subcommand(word, about.summary);
  parser.require_subcommand(0, 1);
  parser.footer("Example:\n  " + about.example);
  for (const Option& option : command.options()) {
    CLI::Option& declared = option.is_flag()
                                ? *parser.add_flag(option.name)->disable_flag_override()
                                : *parser.add_option(option.name);
    declared.description(option.help)->type_name(option.value_name);
    if (option.repeatable) declared.take_all();
    if (option.repeatable && declared.get_positional()) declared.expected(-1)->allow_extra_args();
  }
  if (about.runs_on_ranks) {
    parser.add_option("--job", "A TOML file of these options; the command line wins")
        ->type_name("FILE");
  }
}

void set_options(const CLI::App& parser, Command& command) {
  const std::vector<Option> options = command.options();
  Arguments arguments;
  if (command.describe().runs_on_ranks && parser.count("--job") > 0) {
    arguments = read_job_file(parser.get_option("--job")->as<std::string>(), options);
  }
  for (const Option& option : options) {
    const auto& values = parser.get_option(option.name)->results();
    if (!values.empty()) arguments[option.name] = {option.name, values};
    if (option.required && !arguments.contains(option.name)) {
      throw bad_input(fmt::format("{} needs a {}", command.describe().name, option.name),
                      "For example: " + command.describe().example);
    }
    const Given& given = arguments[option.name];
    try {
      for (const std::string& value : given.values) option.set(value);
    } catch (const Error& error) {
      throw error.at(given.place);
    }
  }
}

Error usage_error(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<std::string> strays = app.remaining(true);
  const CLI::App* chosen = &app;
  std::string words = app.get_name();
  while (!chosen->get_subcommands().empty()) {
    chosen = chosen->get_subcommands()[0];
    words += ' ' + chosen->get_name();
  }
  const std::string help = fmt::format("See `{} --help`.", words);
  if (strays.empty()) return bad_input(error.what(), help);
  if (!chosen->get_subcommands({}).empty()) {
    return bad_input(fmt::format("unknown command '{}'", strays[0]), help);
  }
  if (strays[0].starts_with("--")) {
    return bad_input(fmt::format("unknown option '{}'", strays[0]), help);
  }
  return bad_input(fmt::format("unexpected '{}'", fmt::join(strays, " ")),
                   "Put a value that holds blanks, such as a FEN, in quotes. " + help);
}

}  // namespace

Command* parse_arguments(std::span<const std::unique_ptr<Command>> commands, int argc,
                         const char* const* argv) {
  CLI::App app{"Grows one persistent chess analysis tree, with exact minimax.", "banyan"};
  app.set_version_flag("--version", "banyan " BANYAN_VERSION);
  app.footer("Example:\n  banyan grow tree --time 20s");
  // For the build, so it is in no group that the help lists.
  const CLI::Option& wants_man_page = *app.add_flag("--man-page")->group("");
  app.require_subcommand(0, 1);
  for (const auto& command : commands) declare(app, *command);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    if (is_first_process()) app.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw usage_error(app, error);
  }
  if (wants_man_page) {
    print(man_page(commands, BANYAN_VERSION));
    return nullptr;
  }
  for (const auto& command : commands) {
    const auto [group, word] = group_and_word(app, command->describe().name);
    const CLI::App& parser = *group->get_subcommand(word);
    if (!parser.parsed() || !parser.get_subcommands().empty()) continue;
    try {
      set_options(parser, *command);
    } catch (const Error& error) {
      if (command->describe().runs_on_ranks) throw SetupError{error};
      throw;
    }
    return command.get();
  }
  throw bad_input("no command was given", "See `banyan --help`.");
}

}  // namespace banyan::cli
