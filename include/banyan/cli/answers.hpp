#pragma once

#include <memory>
#include <optional>
#include <string>

#include "banyan/book/book.hpp"
#include "banyan/uci/choice.hpp"

namespace banyan::cli {

/// What `query` reads from, and how it words an answer.
class Answers {
 public:
  Answers(const Path& tree, const std::optional<Path>& book);

  [[nodiscard]] const TreeView& tree() const { return tree_; }
  [[nodiscard]] bool chess960() const { return tree_.manifest().settings.chess960; }
  /// As `uci` would choose, if the game has moves or a clock. Nothing if it is not stored.
  [[nodiscard]] std::optional<Choice> choose_in(const PlayedGame& game) const;
  [[nodiscard]] std::vector<Move> line_of(const PlayedGame& game, const Choice& choice) const;

  [[nodiscard]] std::string page(const PlayedGame& game, const Choice& choice) const;
  /// The FEN, the best move and its score, with tabs between them.
  [[nodiscard]] std::string row(const PlayedGame& game, const Choice& choice) const;
  [[nodiscard]] std::string json(const PlayedGame& game, const Choice& choice,
                                 bool with_line) const;

 private:
  TreeView tree_;
  std::unique_ptr<Book> book_;
};

/// "estimate", "backed up", "final: stalemate".
[[nodiscard]] std::string_view source_of(Leaf leaf);

}  // namespace banyan::cli
