#include "../tests/support/scratch.hpp"
#include "banyan/book/book.hpp"
#include "target.hpp"

// The input is the .ctb and the .cto, each padded to 64 bytes, and then the .ctg.
void fuzz(const std::string& input) {
  constexpr std::size_t kIndexBytes = 64;
  if (input.size() < 2 * kIndexBytes) return;
  static const banyan::test::Scratch kHere;
  kHere.write("book.ctb", input.substr(0, kIndexBytes));
  kHere.write("book.cto", input.substr(kIndexBytes, kIndexBytes));
  kHere.write("book.ctg", input.substr(2 * kIndexBytes));
  const auto book = banyan::open_book(kHere / "book.ctg");
  book->for_each_node([&](const banyan::BookNode& node) {
    require(book->probe(node.place).moves.size() == node.moves.size());
  });
}
