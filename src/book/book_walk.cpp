#include "book_walk.hpp"

#include <array>

#include "banyan/chess/movegen.hpp"

namespace banyan {

BookWalk::BookWalk(const Book& book, int plies, const NodeVisitor& visit)
    : book_{book}, plies_{plies}, visit_{visit} {
  enqueue(BookPosition{}, 0);
  follow_book_moves();
  const std::uint64_t all = book.move_count();
  // First where the book is silent, so that CTG gives a position before its colour-reversed twin.
  for (std::size_t silent = 0, other = 0; moves_ < all;) {
    while (silent < stops_.size() && stops_[silent].has_moves) ++silent;
    while (other < stops_.size() && !stops_[other].has_moves) ++other;
    if (silent == stops_.size() && other == stops_.size()) break;
    const Stop stop = stops_[silent < stops_.size() ? silent++ : other++];
    if (stop.ply + 1 >= plies) continue;
    if (!unreached_ && stops_.size() > all / 16) {
      unreached_.emplace();
      book.for_each_key(identities_, [&](BookKey key) { unreached_->insert(key); });
    }
    try_other_moves(stop);
    follow_book_moves();
  }
}

void BookWalk::enqueue(const BookPosition& place, int ply) {
  if (ply < plies_ && queued_.insert(polyglot_key(place))) {
    stops_.push_back({pack(place.position), place.en_passant, false, ply});
  }
}

void BookWalk::follow_book_moves() {
  for (; followed_ < stops_.size(); ++followed_) {
    const BookPosition place = stops_[followed_].place();
    const BookNode node{place, book_.stored_moves(place)};
    if (node.moves.empty()) continue;
    stops_[followed_].has_moves = true;
    if (identities_.insert(book_.identity(place))) moves_ += node.moves.size();
    visit_(node);
    for (const BookMove& move : node.moves) {
      enqueue(place.after(move.move), stops_[followed_].ply + 1);
    }
  }
}

void BookWalk::try_other_moves(const Stop& stop) {
  const BookPosition place = stop.place();
  const BookKey key = polyglot_board_key(place.position);
  const MoveList moves = legal_moves(place.position);
  std::array<BookKey, MoveList::kCapacity> keys;
  for (std::size_t i = 0; unreached_ && i < moves.size(); ++i) {
    keys[i] = polyglot_key_after(place.position, key, moves[i]);
    unreached_->prefetch(keys[i]);
  }
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (unreached_ && !unreached_->contains(keys[i])) continue;
    const BookPosition next = place.after(moves[i]);
    if (!identities_.contains(book_.identity(next)) && !book_.stored_moves(next).empty()) {
      enqueue(next, stop.ply + 1);
    }
  }
}

}  // namespace banyan
