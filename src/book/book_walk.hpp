#pragma once

#include <optional>
#include <vector>

#include "banyan/book/book.hpp"
#include "banyan/chess/packed.hpp"
#include "key_set.hpp"

namespace banyan {

/// Visits what the start position leads to in a book: along the book's moves, and then across one
/// move that it lacks, as in a book for one side.
class BookWalk {
 public:
  BookWalk(const Book& book, int plies, const NodeVisitor& visit);

  /// Of the positions visited.
  [[nodiscard]] const KeySet& identities() const { return identities_; }
  [[nodiscard]] std::uint64_t moves() const { return moves_; }

 private:
  struct Stop {
    PackedPosition position;
    Square en_passant;
    bool has_moves;
    int ply;

    [[nodiscard]] BookPosition place() const { return BookPosition{unpack(position), en_passant}; }
  };

  void enqueue(const BookPosition& place, int ply);
  void follow_book_moves();
  void try_other_moves(const Stop& stop);

  const Book& book_;
  int plies_;
  const NodeVisitor& visit_;
  std::vector<Stop> stops_;
  std::size_t followed_ = 0;
  KeySet queued_;
  KeySet identities_;
  std::uint64_t moves_ = 0;
  std::optional<KeySet> unreached_;  ///< Once the walk is large enough to repay a scan for them.
};

}  // namespace banyan
