#pragma once

#include "banyan/book/build.hpp"
#include "ctg_book.hpp"
#include "merger.hpp"

namespace banyan {

/// A build first sorts all that it reads into buckets by key. It then merges one bucket at a time,
/// and hands the positions to the format's writer in the order of their keys.
class BookBuilder::Work {
 public:
  Work(Path output, BuildOptions options);

  void read(std::span<const Path> inputs);
  void add(const BookNode& node, std::uint16_t source);
  BuildReport finish();

 private:
  struct Input {
    Path path;
    BookFormat format;
    std::uint16_t source;
  };

  void read_games(std::span<const Input> inputs);
  void read_book(const Input& input);
  void check_games(std::span<const Input> inputs) const;
  void note_games();

  [[nodiscard]] std::unique_ptr<BookWriter> open_writer();
  ctg::Writer& ctg_writer();
  void merge_into(BookWriter& writer);
  void write_positions(std::span<const Entry> entries, BookWriter& writer);

  [[nodiscard]] bool is_for_playing() const {
    return format_ == BookFormat::kPolyglot || format_ == BookFormat::kCtg;
  }
  [[nodiscard]] bool keeps_places() const {
    return format_ != BookFormat::kPolyglot || options_.revise;
  }

  Path output_;
  BookFormat format_;
  BuildOptions options_;
  Gathered gathered_;
  BuildReport report_;
  int game_plies_ = kAllPlies;
  std::uint64_t finished_games_ = 0;
  bool has_only_played_games_ = false;
  std::string polyglot_header_;
  std::vector<std::uint64_t> learnt_games_;
  std::unique_ptr<ctg::Writer> ctg_writer_;
};

}  // namespace banyan
