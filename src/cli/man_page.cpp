#include "banyan/cli/man_page.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

namespace banyan::cli {
namespace {

constexpr std::string_view kManPage = R"(.TH BANYAN 1 "" "banyan {}"
.SH NAME
banyan \- grow one persistent chess analysis tree, with exact minimax
.SH SYNOPSIS
.RB [ "mpirun \-n"
.IR RANKS ]
.B banyan
.IR COMMAND " [" ARGUMENT ...]
.SH DESCRIPTION
A tree is a directory.
Results go to standard output, and progress and warnings to standard error.
Counts take k, M or B; sizes M, G or T; durations s, m, h or d.
.SH COMMANDS
{}.SH ENVIRONMENT
.TP
.B BANYAN_PYTHON
The Python that writes reports.
.TP
.B BANYAN_SIMD
The widest vector instructions to use: baseline, avx2 or avx512.
.SH EXIT STATUS
0 when done, 1 when the answer is no, 2 for bad input, 3 when a disk or an engine failed.
.SH SEE ALSO
The manual is in share/doc/banyan, and job files and SLURM scripts are in share/banyan,
below the prefix that Banyan is installed in.
)";

std::string as_roff(std::string text) {
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  return "\\&" + text;
}

std::string man_section(Command& command) {
  const Command::Description about = command.describe();
  std::string text = fmt::format(".SS banyan {}\n{}.\n", about.name, as_roff(about.summary));
  if (about.runs_on_ranks) {
    text +=
        "It also runs under a launcher, and takes its options from \\fB\\-\\-job\\fP FILE.toml.\n";
  }
  text += fmt::format(".PP\n.EX\n{}\n.EE\n", as_roff(about.example));
  for (const Option& option : command.options()) {
    text += fmt::format(".TP\n\\fB{}\\fP {}\n{}\n", as_roff(option.name),
                        as_roff(option.value_name), as_roff(option.help));
  }
  return text;
}

}  // namespace

std::string man_page(std::span<const std::unique_ptr<Command>> commands, std::string_view version) {
  std::string sections;
  for (const auto& command : commands) sections += man_section(*command);
  return fmt::format(kManPage, version, sections);
}

}  // namespace banyan::cli
