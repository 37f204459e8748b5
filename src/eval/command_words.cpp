#include <fmt/format.h>
#include <unistd.h>

#include <boost/tokenizer.hpp>
#include <cstdlib>
#include <sstream>

#include "banyan/base/error.hpp"
#include "banyan/base/files.hpp"
#include "banyan/eval/child_process.hpp"

namespace banyan {
namespace {

bool is_program(const Path& file) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(file, ignored) && ::access(file.c_str(), X_OK) == 0;
}

std::vector<std::string> split_command(const std::string& command) {
  if (is_program(command)) return {command};  // A path with blanks needs no second pair of quotes.
  const boost::tokenizer tokens{command, boost::escaped_list_separator<char>{"", " \t", "\"'"}};
  std::vector<std::string> words(tokens.begin(), tokens.end());
  std::erase(words, "");
  if (words.empty()) throw bad_input("the engine's command is empty", "Name a UCI engine.");
  return words;
}

Path find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders{fmt::format("{}:/usr/games", path != nullptr ? path : "")};
  if (name.find('/') != std::string::npos) folders.str(".");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const Path file = Path{folder} / name;
    if (!folder.empty() && is_program(file)) return std::filesystem::absolute(file);
  }
  throw bad_input(fmt::format("engine '{}': no such program, or it may not be run", name),
                  "Install it on every node, or give its path with --engine.");
}

}  // namespace

std::vector<std::string> command_words(const std::string& command) {
  std::vector<std::string> words = split_command(command);
  words.front() = find_program(words.front());
  return words;
}

std::string anchored_command(const std::string& command) {
  std::vector<std::string> words = split_command(command);
  if (words.front().find('/') == std::string::npos) return command;
  words.front() = find_program(words.front()).lexically_normal();
  std::string anchored;
  for (const std::string& word : words) {
    const char* quote = word.find_first_of(" \t") == std::string::npos ? "" : "\"";
    anchored += fmt::format("{0}{1}{2}{1}", anchored.empty() ? "" : " ", quote, word);
  }
  return words.size() == 1 ? words.front() : anchored;
}

}  // namespace banyan
