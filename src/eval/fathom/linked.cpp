#include <tbprobe.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "banyan/chess/movegen.hpp"
#include "banyan/eval/tablebases.hpp"

namespace banyan {
namespace {

/// Fathom sets each table up on first use, and some builds of it do so without a lock.
std::mutex fathom_mutex;

template <class Probe, class... More>
unsigned ask_fathom(Probe probe, const Position& position, unsigned clock, More... more) {
  const std::scoped_lock lock{fathom_mutex};
  return probe(position.pieces(kWhite), position.pieces(kBlack), position.pieces(kKing),
               position.pieces(kQueen), position.pieces(kRook), position.pieces(kBishop),
               position.pieces(kKnight), position.pieces(kPawn), clock, 0,
               position.en_passant() == kNoSquare ? 0 : position.en_passant(),
               position.side_to_move() == kWhite, more...);
}

bool is_same_move(Move move, unsigned result) {
  constexpr std::array kPromotions{kNoPieceType, kQueen, kRook, kBishop, kKnight};
  return move.from() == static_cast<Square>(TB_GET_FROM(result)) &&
         move.to() == static_cast<Square>(TB_GET_TO(result)) &&
         move.promotion() == kPromotions.at(TB_GET_PROMOTES(result));
}

}  // namespace

void require_fathom() {}

Tablebases::Tablebases(std::string directories) : directories_{std::move(directories)} {
  std::ignore = list_tables(directories_);
  tb_init(directories_.c_str());
  most_men_ = static_cast<int>(TB_LARGEST);
}

bool Tablebases::may_hold(const Position& position) const {
  return std::popcount(position.occupied()) <= most_men_ && position.castling_rooks() == 0;
}

std::optional<Wdl> Tablebases::probe(const Position& position) const {
  if (!may_hold(position)) return std::nullopt;
  const unsigned result = ask_fathom(tb_probe_wdl, position, 0);
  if (result == TB_RESULT_FAILED) return std::nullopt;
  return static_cast<Wdl>(result);
}

std::vector<Tablebases::RatedMove> Tablebases::rate_moves(const Position& position,
                                                          int clock) const {
  const MoveList moves = legal_moves(position);
  std::array<unsigned, TB_MAX_MOVES> results{};
  if (moves.empty() || !may_hold(position) ||
      ask_fathom(tb_probe_root, position, clock, results.data()) == TB_RESULT_FAILED) {
    return {};
  }
  std::vector<RatedMove> rated;
  const auto end = std::ranges::find(results, TB_RESULT_FAILED);
  for (const Move move : moves) {
    const auto found = std::find_if(results.begin(), end,
                                    [move](unsigned result) { return is_same_move(move, result); });
    if (found == end) return {};
    rated.push_back(
        {move, static_cast<Wdl>(TB_GET_WDL(*found)), static_cast<int>(TB_GET_DTZ(*found))});
  }
  return rated;
}

}  // namespace banyan
