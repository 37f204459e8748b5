#include <banyan/book/book.hpp>
#include <banyan/chess/notation.hpp>
#include <banyan/store/analysis.hpp>
#include <iostream>

// Usage: best_move TREE BOOK
int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  const banyan::Position start = banyan::Position::start();

  const banyan::TreeView tree{banyan::TreeDirectory{argv[1]}};
  if (const auto analysis = banyan::analyse(tree, start)) {
    const banyan::ScoredMove& best = analysis->best();
    std::cout << "tree " << banyan::to_uci(best.move, false) << ' ' << best.score << '\n';
  }

  const auto book = banyan::open_book(argv[2]);
  for (const banyan::BookMove& entry : book->probe(banyan::BookPosition{start}).moves) {
    std::cout << "book " << banyan::to_san(start, entry.move) << ' ' << entry.games() << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
