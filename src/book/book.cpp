#include "banyan/book/book.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "banyan/base/error.hpp"
#include "banyan/base/units.hpp"
#include "book_walk.hpp"
#include "ctg_book.hpp"
#include "hdf5_book.hpp"
#include "polyglot_book.hpp"
#include "text_source.hpp"

namespace banyan {

BookFormat format_of(const Path& path) {
  constexpr std::array<std::string_view, 6> kExtensions{".bin", ".ctg", ".h5",
                                                        ".pgn", ".epd", ".txt"};
  const bool compressed = is_compressed(path);
  const Path name = compressed ? path.stem() : path;
  for (std::size_t i = 0; i < kExtensions.size(); ++i) {
    const auto format = static_cast<BookFormat>(i);
    if (has_extension(name, kExtensions[i]) && (is_text(format) || !compressed)) return format;
  }
  if (has_extension(name, ".fen")) return BookFormat::kEpd;
  throw bad_input(fmt::format("{}: the extension names no known format", path.string()),
                  "Use .bin, .ctg, .h5, .pgn, .epd or .txt. Text input may add .gz, .bz2 or .zst.");
}

std::unique_ptr<Book> open_book(const Path& path) {
  switch (format_of(path)) {
    case BookFormat::kPolyglot:
      return std::make_unique<PolyglotBook>(path);
    case BookFormat::kCtg:
      return std::make_unique<ctg::Reader>(path);
    case BookFormat::kHdf5:
      return std::make_unique<Hdf5Book>(path);
    default:
      throw bad_input(fmt::format("{}: this is text, not a binary book", path.string()),
                      "Make a book of it first, with `banyan book make`.");
  }
}

BookNode Book::probe(const BookPosition& place) const {
  BookNode node{place, stored_moves(place)};
  const Position& position = place.position;
  if (node.moves.empty() && position.en_passant() == kNoSquare) {
    const Color us = position.side_to_move();
    if (place.en_passant != kNoSquare) node.moves = stored_moves(BookPosition{position});
    const Bitboard passed = all_pawn_attacks(us, position.pieces(us, kPawn)) & rank_bits(us, 5);
    for (const Square square : Squares{passed}) {
      const BookPosition twin{position, square};
      if (!node.moves.empty() || twin.en_passant == kNoSquare) continue;
      Board board = position.board();
      board.en_passant = square;
      if (Position{board} == position) node.moves = stored_moves(twin);
    }
  }
  weigh(node);
  return node;
}

std::uint64_t Book::identity(const BookPosition& place) const { return polyglot_key(place); }

Notes Book::walk(int plies, const NodeVisitor& visit) const {
  const std::uint64_t reached = BookWalk{*this, plies, visit}.moves();
  if (reached >= move_count()) return {};
  return {fmt::format("{} of {} entries were not reached from the start position{}.",
                      with_commas(move_count() - reached), with_commas(move_count()),
                      plies == kAllPlies ? "" : fmt::format(" within {} plies", plies))};
}

Notes Book::for_each_node(const NodeVisitor& visit) const { return walk(kAllPlies, visit); }

}  // namespace banyan
