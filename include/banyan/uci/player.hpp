#pragma once

#include <memory>
#include <random>

#include "banyan/book/book.hpp"
#include "banyan/eval/uci_engine.hpp"
#include "banyan/uci/choice.hpp"
#include "banyan/uci/go.hpp"

namespace banyan {

/// Where moves come from. An empty name is none.
struct PlayerSetup {
  std::string tree;
  std::string book;
  std::string tables;  ///< By default the tree's own.
  std::string engine;
  std::string hash = "16";  ///< These two are for that engine.
  std::string threads = "1";

  bool operator==(const PlayerSetup&) const = default;
};

/// Finds a move in the tree or the tables, or else the book, or else by a search. A source that
/// fails is reported and passed over, so that the game goes on.
class Player {
 public:
  explicit Player(Say say) : say_{std::move(say)} {}

  /// Opens what has changed, and the tree's newest checkpoint.
  void prepare(const PlayerSetup& setup);
  /// Also gives another chance to whatever has failed.
  void new_game() { setup_.reset(); }
  /// Says its lines, and returns the best. `go` must have a move.
  [[nodiscard]] std::vector<Move> think(const Go& go, const std::stop_token& stop);

 private:
  void attempt(const std::string& source, const std::function<void()>& work);
  void follow_tree();
  void start_engine();
  std::vector<Move> look_up(const Go& go);
  std::vector<Move> consult_book(const Go& go);
  std::vector<Move> ask_engine(const Go& go, const std::stop_token& stop);

  Say say_;
  std::optional<PlayerSetup> setup_;
  std::string last_complaint_;
  std::unique_ptr<TreeView> tree_;
  const Tablebases* tables_ = nullptr;
  std::unique_ptr<Book> book_;
  std::unique_ptr<UciEngine> engine_;
  std::stop_source abandon_engine_;
  std::mt19937_64 random_{std::random_device{}()};
};

}  // namespace banyan
