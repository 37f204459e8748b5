#include <fmt/format.h>

#include "banyan/chess/notation.hpp"
#include "scratch_files.hpp"
#include "text_writers.hpp"

namespace banyan {
namespace {

class EpdWriter : public BookWriter {
 public:
  EpdWriter(const Path& path, Weighting weighting) : draft_{path}, weighting_{weighting} {}

  void add(std::span<const Entry> entries) override {
    BookNode node = node_of(entries);
    weigh(node, weighting_);
    std::string playable, avoided, weights;
    for (const BookMove& move : node.moves) {
      const std::string san = ' ' + to_san(node.place.position, move.move);
      (*move.weight > 0 ? playable : avoided) += san;
      weights += fmt::format("{}:{}", san, *move.weight);
    }
    std::string line = node.place.fen();
    line.resize(line.size() - std::string_view{" 0 1"}.size());
    if (!playable.empty()) line += " bm" + playable + ';';
    if (!avoided.empty()) line += " am" + avoided + ';';
    if (!weights.empty()) line += " c0 \"" + weights.substr(1) + "\";";
    draft_.append(line + '\n');
    moves_ += node.moves.size();
  }

  std::uint64_t finish(Notes& notes) override {
    draft_.close();
    draft_.publish();
    if (moves_ > 0) notes.emplace_back("EPD holds moves alone, with their weights as a comment.");
    return moves_;
  }

 private:
  Draft draft_;
  Weighting weighting_;
  std::uint64_t moves_ = 0;
};

}  // namespace

std::unique_ptr<BookWriter> epd_writer(const Path& path, Weighting weighting) {
  return std::make_unique<EpdWriter>(path, weighting);
}

}  // namespace banyan
