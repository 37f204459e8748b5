#include "banyan/chess/attacks.hpp"

namespace banyan::detail {
namespace {

struct Step {
  int files;
  int ranks;
};
constexpr Step kEast{1, 0}, kNorth{0, 1}, kNorthEast{1, 1}, kNorthWest{-1, 1};

/// Calls `visit(square)` for each step from `square` to the edge, or until it returns false.
constexpr void walk(Square square, Step step, auto visit) {
  int file = file_of(square) + step.files;
  int rank = rank_of(square) + step.ranks;
  while (file >= 0 && file < 8 && rank >= 0 && rank < 8 && visit(make_square(file, rank))) {
    file += step.files;
    rank += step.ranks;
  }
}

constexpr Step opposite(Step step) { return {-step.files, -step.ranks}; }

/// Both ways from `square`, up to and including the first blocker.
constexpr Bitboard slide(Square square, Step step, Bitboard blockers) {
  Bitboard reached = 0;
  for (const Step way : {step, opposite(step)}) {
    walk(square, way, [&](Square next) {
      reached |= square_bit(next);
      return !contains(blockers, next);
    });
  }
  return reached;
}

constexpr Bitboard leaps(Square square, std::initializer_list<Step> steps) {
  Bitboard reached = 0;
  for (const Step step : steps) reached |= slide(square, step, kEverySquare);
  return reached;
}

constexpr AttackTables::FromSquare attacks_from(Square square) {
  return {.diagonal = slide(square, kNorthEast, 0),
          .antidiagonal = slide(square, kNorthWest, 0),
          .straight = slide(square, kEast, 0) | slide(square, kNorth, 0),
          .rank = slide(square, kEast, 0),
          .knight = leaps(square, {{1, 2}, {2, 1}, {-1, 2}, {-2, 1}}),
          .king = leaps(square, {kEast, kNorth, kNorthEast, kNorthWest}),
          .pawn = {all_pawn_attacks(kWhite, square_bit(square)),
                   all_pawn_attacks(kBlack, square_bit(square))}};
}

constexpr void fill_sliders(AttackTables& tables) {
  for (Bitboard inner = 0; inner < 64; ++inner) {
    const Bitboard on_rank = inner << 1;
    Bitboard on_file = 0;
    for (const Square square : Squares{on_rank}) on_file |= square_bit(8 * square);
    for (int place = 0; place < 8; ++place) {
      tables.across_files[place][index_by_file(on_rank)] =
          slide(place, kEast, on_rank) * file_bits(kFileA);
      tables.along_file_a[place][index_by_rank(on_file)] = slide(8 * place, kNorth, on_file);
    }
  }
}

constexpr void fill_lines(AttackTables& tables, Square from) {
  for (const Step step : {kEast, kNorth, kNorthEast, kNorthWest}) {
    const Bitboard line = slide(from, step, 0) | square_bit(from);
    Bitboard passed = 0;
    walk(from, step, [&](Square to) {
      tables.line[from][to] = tables.line[to][from] = line;
      tables.between[from][to] = tables.between[to][from] = passed;
      passed |= square_bit(to);
      return true;
    });
  }
}

constexpr AttackTables make_tables() {
  AttackTables tables{};
  fill_sliders(tables);
  for (Square square = 0; square < 64; ++square) {
    tables.from[square] = attacks_from(square);
    fill_lines(tables, square);
  }
  return tables;
}

}  // namespace

constinit const AttackTables kAttacks = make_tables();

}  // namespace banyan::detail
