#include "banyan/cli/python.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <system_error>

#include "banyan/base/error.hpp"
#include "banyan/base/files.hpp"

asm(".pushsection .rodata\n"
    "banyan_analysis_zip:\n"
    ".incbin \"" BANYAN_ANALYSIS_ZIP
    "\"\n"
    "banyan_analysis_end:\n"
    ".balign 4\n"
    "banyan_analysis_bytes:\n"
    ".long banyan_analysis_end - banyan_analysis_zip\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char banyan_analysis_zip[];
extern "C" [[gnu::visibility("hidden")]] const std::uint32_t banyan_analysis_bytes;

namespace banyan::cli {

std::string inherited_file(std::string_view contents) {
  const int descriptor = memfd_create("banyan", 0);
  if (descriptor < 0) throw system_error("a file in memory", "create");
  std::string path = fmt::format("/proc/self/fd/{}", descriptor);
  OpenFile{path, O_WRONLY}.write(std::as_bytes(std::span{contents}));
  return path;
}

void run_analysis(std::vector<std::string> arguments) {
  const char* const chosen = std::getenv("BANYAN_PYTHON");
  arguments.insert(arguments.begin(),
                   {chosen != nullptr ? chosen : "python3",
                    inherited_file({banyan_analysis_zip, banyan_analysis_bytes})});
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  execvp(words[0], words.data());
  throw Error{
      Fault::kMachine,
      fmt::format("{}: cannot run it: {}", words[0], std::generic_category().message(errno)),
      "Install Python 3 with h5py, Jinja2, Matplotlib and pandas, or name it in BANYAN_PYTHON."};
}

}  // namespace banyan::cli
