#include "banyan/eval/trusted_engines.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <set>
#include <sstream>

#include "banyan/base/error.hpp"
#include "banyan/base/files.hpp"

namespace banyan {
namespace {

/// A command, and either nothing or one NAME=VALUE. Options count, since some name files to write.
using Consent = std::pair<std::string, std::string>;

Path consents_file() {
  const auto folder = [](const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && value[0] == '/' ? Path{value} : Path{};
  };
  if (const Path state = folder("XDG_STATE_HOME"); !state.empty()) return state / "banyan/engines";
  const Path home = folder("HOME");
  return home.empty() ? home : home / ".local/state/banyan/engines";
}

Consent consent_to(const Scoring& scoring, const EngineOption& option) {
  return {scoring.command, fmt::format("{}={}", boost::to_lower_copy(option.name), option.value)};
}

std::set<Consent> unlisted_consents(const Scoring& scoring) {
  if (!scoring.uses_engine()) return {};
  std::set<Consent> unlisted{{scoring.command, ""}};
  for (const EngineOption& option : scoring.options) unlisted.insert(consent_to(scoring, option));
  std::ifstream list{consents_file()};
  for (Consent listed; list >> std::quoted(listed.first) >> std::quoted(listed.second);) {
    unlisted.erase(listed);
  }
  return unlisted;
}

/// Whole, and with nothing that a terminal could hide a part of it by.
std::string shown_whole(std::string_view text) {
  std::string shown;
  for (const unsigned char c : text) {
    shown += c < ' ' || c > '~' ? fmt::format("\\x{:02x}", int{c}) : std::string(1, c);
  }
  return shown;
}

}  // namespace

void require_trusted_engine(const Scoring& scoring, bool is_command_given,
                            std::span<const EngineOption> given_options) {
  std::set<Consent> lacking = unlisted_consents(scoring);
  if (is_command_given) lacking.erase({scoring.command, ""});
  for (const EngineOption& option : given_options) lacking.erase(consent_to(scoring, option));
  if (lacking.empty()) return;
  std::string options;
  for (const auto& [command, option] : lacking) {
    if (option.empty()) continue;
    options += fmt::format("{} '{}'", options.empty() ? " with" : ",", shown_whole(option));
  }
  throw bad_input(
      fmt::format("the tree would run '{}'{}, which you have never asked for on this account",
                  shown_whole(scoring.command), options),
      fmt::format("If you trust that, give it once to `banyan grow`, as --engine{}. Or name "
                  "another engine, with --switch-evaluator.",
                  options.empty() ? "" : " and --engine-option"));
}

void trust_engine(const Scoring& scoring) {
  std::ostringstream lines;
  for (const auto& [command, option] : unlisted_consents(scoring)) {
    lines << std::quoted(command) << ' ' << std::quoted(option) << '\n';
  }
  if (lines.view().empty()) return;
  std::error_code ignored;
  std::filesystem::create_directories(consents_file().parent_path(), ignored);
  std::ofstream{consents_file(), std::ios::app} << lines.view();
}

}  // namespace banyan
