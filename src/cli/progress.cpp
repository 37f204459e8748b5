#include "banyan/cli/progress.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "banyan/base/cores.hpp"
#include "banyan/chess/notation.hpp"
#include "banyan/cli/output.hpp"

namespace banyan::cli {
namespace {

double calculated(const Tally& tally) { return static_cast<double>(tally[Tally::kCalculated]); }

}  // namespace

void ProgressPrinter::on_start(const JobStart& start) {
  memory_limit_ = start.memory_per_rank * start.ranks;
  const std::string from =
      start.manifest.number == 0
          ? "Creating " + request_.tree.string()
          : fmt::format("Resuming {} from {} positions", request_.tree.string(),
                        format_count(calculated(start.manifest.tally)));
  say(fmt::format("{} on {} rank{}. {} of memory will hold about {} positions.", from, start.ranks,
                  start.ranks == 1 ? "" : "s", format_size(static_cast<double>(memory_limit_)),
                  format_count(static_cast<double>(start.capacity))));
  if (request_.positions > start.capacity) {
    say("The target is more than that: growth may stop early, with a checkpoint.");
  }
  if (start.memory_per_rank > start.memory_free_per_rank) {
    say(
        fmt::format("Warning: --memory is for each rank, and each has only {} free. The system may "
                    "kill this job.",
                    format_size(static_cast<double>(start.memory_free_per_rank))));
  }
  const Scoring& scoring = start.manifest.scoring;
  if (start.line_positions > 0) {
    const auto workers = static_cast<double>(std::max<std::uint64_t>(start.workers, start.ranks));
    const Seconds time{static_cast<double>(start.line_positions) * scoring.typical_seconds() /
                       workers};
    say(fmt::format("The lines have {} new positions. With {} they should take about {}.",
                    with_commas(start.line_positions), scoring.description(),
                    format_duration(time)));
  }
  if (!request_.sets_focus && !request_.ends_with_lines && request_.root_fens.empty() &&
      !request_.roots_file && !start.manifest.focus.empty()) {
    say(fmt::format("The focus is on the ends of {} lines. To grow everywhere, give --no-focus.",
                    with_commas(start.manifest.focus.size())));
  }
  if (scoring.is_slow()) {
    say(fmt::format("Scoring with {}, on {} worker{}{}.", scoring.description(), start.workers,
                    start.workers == 1 ? "" : "s",
                    scoring.uses_engine() ? ": " + scoring.command : ""));
  } else if (start.ranks == 1 && usable_cores() > 1) {
    say(fmt::format("This run uses 1 of {} processors. For every core, put `mpirun` before it.",
                    usable_cores()));
  }
}

void ProgressPrinter::on_progress(const Progress& progress) {
  last_ = progress;
  if (!first_) first_ = progress;
  if (terminal_.can_redraw()) {
    erase_live_lines();
    terminal_.show(terminal_.fit(figures()) + '\n' + terminal_.fit(*verdict()) + '\n');
    has_live_lines_ = true;
  } else if (progress.elapsed >= next_log_line_) {
    say(figures() + "; " + *verdict());
    next_log_line_ = progress.elapsed + std::clamp(progress.elapsed / 4, Seconds{5}, Seconds{600});
  }
}

void ProgressPrinter::on_checkpoint(const Manifest& manifest, Seconds took) {
  std::uint64_t bytes = 0;
  for (const std::uint64_t size : manifest.part_sizes) bytes += size;
  say(fmt::format("Checkpoint {}: {} positions, {} in {}.", manifest.number,
                  format_count(calculated(manifest.tally)), format_size(static_cast<double>(bytes)),
                  format_duration(took)));
}

void ProgressPrinter::erase_live_lines() {
  if (has_live_lines_) terminal_.show("\x1b[2F\x1b[J");
  has_live_lines_ = false;
}

void ProgressPrinter::say(const std::string& text) {
  erase_live_lines();
  terminal_.show((terminal_.can_redraw() ? "" : format_date(seconds_since_1970()) + ' ') + text +
                 '\n');
}

std::optional<std::string> ProgressPrinter::verdict() const {
  if (!last_) return std::nullopt;
  return fmt::format("root, {} to move: {}; {}", side_name(last_->root.side_to_move()),
                     score_in_words(last_->best.score),
                     line_to_san(last_->root, last_->best.moves));
}

double ProgressPrinter::rate() const { return last_ ? last_->rate_since(*first_) : 0; }

std::optional<Seconds> ProgressPrinter::time_left() const {
  std::optional<Seconds> left;
  if (request_.time) left = *request_.time - last_->elapsed;
  if (request_.positions && rate() > 0) {
    const Seconds to_target{(static_cast<double>(*request_.positions) - calculated(last_->total)) /
                            rate()};
    left = std::min(left.value_or(to_target), to_target);
  }
  return left ? std::optional{std::max(*left, Seconds{})} : std::nullopt;
}

std::string ProgressPrinter::figures() const {
  const auto left = time_left();
  std::string work;
  if (last_->searches > 0) work = with_commas(last_->searches) + " searches, ";
  if (last_->to_rescore > 0) work += with_commas(last_->to_rescore) + " to rescore, ";
  return fmt::format("{} positions, {}/s, {}{}{} of {}", format_count(calculated(last_->total)),
                     format_count(rate()), work, left ? format_duration(*left) + " left, " : "",
                     format_size(static_cast<double>(last_->memory_bytes)),
                     format_size(static_cast<double>(memory_limit_)));
}

}  // namespace banyan::cli
