#pragma once

#include <functional>
#include <memory>
#include <span>

#include "banyan/book/game_filter.hpp"
#include "banyan/book/games.hpp"

namespace banyan {

struct BuildProgress {
  bool is_writing;
  std::optional<double> share_done;  ///< Of this phase. Unknown for a pipe.
  std::uint64_t games;
};

struct BuildOptions {
  /// Without these two, only a .bin or CTG book of games gets limits: see docs/books.md.
  std::optional<int> plies;
  std::optional<std::uint64_t> min_games;
  double min_share = 0;  ///< Of the games of the move's position.
  bool variations = false;
  GameFilter filter;
  Weighting weighting = Weighting::kScore;
  /// Take each position from the first input that has it, instead of adding up.
  bool first_input_wins = false;
  BookFormat standard_input_format = BookFormat::kPgn;

  int threads = 1;
  std::uint64_t memory_bytes = std::uint64_t{1} << 30;
  Path spill_directory;  ///< Empty: beside the output.

  /// Sees each merged and filtered position before it is written, and may change, add or remove
  /// moves. `weigh` gives the weights that they would have. Callbacks never run at the same time.
  std::function<void(BookNode&)> revise;
  Warn warn;
  std::function<void(const BuildProgress&)> on_progress;
};

struct BuildReport : GameCounts {
  std::uint64_t filtered = 0;  ///< Games read but not used.
  std::uint64_t entries = 0;   ///< Moves written.
  Notes notes;                 ///< What was left out, and why.
};

/// Merges games, books and a caller's own positions into a file of any format, in bounded memory.
/// The output depends on neither their order nor the threads, and appears whole or not at all.
class BookBuilder {
 public:
  BookBuilder(const Path& output, BuildOptions options);
  ~BookBuilder();

  /// Files of any format; "-" is standard input. Call it at most once.
  void read(std::span<const Path> inputs);
  /// In any order. Moves that come twice add up their counts and weights.
  void add(const BookNode& node);
  BuildReport finish();

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

}  // namespace banyan
