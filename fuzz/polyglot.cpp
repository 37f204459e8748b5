#include "../tests/support/scratch.hpp"
#include "banyan/book/book.hpp"
#include "target.hpp"

void fuzz(const std::string& input) {
  static const banyan::test::Scratch kHere;
  kHere.write("book.bin", input);
  const auto book = banyan::open_book(kHere / "book.bin");
  book->for_each_node([&](const banyan::BookNode& node) {
    require(book->probe(node.place).moves.size() == node.moves.size());
  });
}
