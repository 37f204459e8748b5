#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "banyan/base/error.hpp"
#include "banyan/cli/arguments.hpp"

namespace banyan::cli {
namespace {

std::string_view key_of(const Option& option) {
  return std::string_view{option.name}.substr(option.name.find_first_not_of('-'));
}

const Option& option_for(std::string_view written, std::span<const Option> options) {
  std::string key = boost::to_lower_copy(std::string{written});
  std::ranges::replace(key, '_', '-');
  const auto found = std::ranges::find(options, key, key_of);
  if (found != options.end()) return *found;
  std::vector<std::string_view> keys(options.size());
  std::ranges::transform(options, keys.begin(), key_of);
  throw bad_input(fmt::format("unknown key '{}'", written),
                  fmt::format("The keys are: {}.", fmt::join(keys, ", ")));
}

std::string text_of(const toml::node& value) {
  if (value.is_string()) return value.as_string()->get();
  if (value.is_integer()) return fmt::to_string(value.as_integer()->get());
  if (value.is_floating_point()) return fmt::to_string(value.as_floating_point()->get());
  if (value.is_array())
    throw bad_input("this key takes one value, not a list", "Remove the brackets.");
  throw bad_input("the value is neither a number nor text", "Put it in quotes.");
}

std::vector<std::string> values_of(const toml::node& value, const Option& option) {
  if (option.is_flag()) {
    if (!value.is_boolean())
      throw bad_input("the value is not true or false", "Write one of them, without quotes.");
    return value.as_boolean()->get() ? std::vector<std::string>{"true"}
                                     : std::vector<std::string>{};
  }
  if (!option.repeatable || !value.is_array()) return {text_of(value)};
  std::vector<std::string> values;
  for (const toml::node& element : *value.as_array()) values.push_back(text_of(element));
  return values;
}

toml::table parse_toml(const Path& file) {
  try {
    return toml::parse(read_file(file));
  } catch (const toml::parse_error& error) {
    throw bad_input(fmt::format("{}: line {}: {}", file.string(), error.source().begin.line,
                                error.description()),
                    "A job file is TOML in UTF-8. Put text in quotes, as in: positions = \"200M\"");
  }
}

}  // namespace

Arguments read_job_file(const Path& file, std::span<const Option> options) {
  Arguments arguments;
  for (const auto& [key, value] : parse_toml(file)) {
    const std::string line = fmt::format("{}: line {}", file.string(), value.source().begin.line);
    try {
      const Option& option = option_for(key.str(), options);
      const Given given{fmt::format("{}: {}", line, key.str()), values_of(value, option)};
      if (!arguments.emplace(option.name, given).second) {
        throw bad_input(fmt::format("'{}' is given twice", key_of(option)), "Keep one of them.");
      }
    } catch (const Error& error) {
      throw error.at(line);
    }
  }
  if (arguments.empty()) {
    throw bad_input(fmt::format("{}: holds no option", file.string()),
                    "Put one on each line, as in: positions = \"200M\"");
  }
  return arguments;
}

}  // namespace banyan::cli
