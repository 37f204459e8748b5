// Highway includes this file once for each instruction set, hence the toggling guard.
#if defined(BANYAN_EVAL_QUIESCENCE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BANYAN_EVAL_QUIESCENCE_INL
#undef BANYAN_EVAL_QUIESCENCE_INL
#else
#define BANYAN_EVAL_QUIESCENCE_INL
#endif

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "banyan/chess/movegen.hpp"
#include "banyan/eval/final_leaf.hpp"
#include "eval/accumulator-inl.hpp"
#include "eval/activity-inl.hpp"
#include "eval/captures.hpp"

HWY_BEFORE_NAMESPACE();
namespace banyan::net::HWY_NAMESPACE {

/// A score for the side to move, and where it comes from.
struct Verdict {
  static constexpr int kFinal = -1;     ///< The move itself ends the game.
  static constexpr int kForeseen = -2;  ///< The search reached the end of the game.

  int score;
  int source;  ///< One of the above, or which call of the judge, counting from zero.
};

/// Scores all moves of one position. The network guesses how each will turn out, and the moves that
/// come near the best are then searched: captures, promotions and check evasions are played out.
/// `Judge` gathers a node's activity in its `Inputs`, and turns the two into centipawns for the
/// side to move. Training runs this same search.
template <class T, class Judge>
class Quiescence {
 public:
  HWY_INLINE Quiescence(const Weights<T>& weights, Judge& judge, const Position& position,
                        std::span<const Move> moves)
      : weights_{weights}, judge_{judge}, parent_{weights, position}, moves_{moves} {}

  /// First step: a verdict on the position after each move. Those on checks mean nothing yet.
  HWY_INLINE void guess(std::span<Verdict> verdicts) {
    for (std::size_t first = 0; first < moves_.size(); first += kAtOnce) {
      guess_from(first, verdicts, std::make_index_sequence<kAtOnce>{});
    }
  }

  /// Second step: searches the guesses that come near the best, best first, and then the checks.
  HWY_INLINE void refine(std::span<Verdict> verdicts) {
    while (open_count_ > 0) {
      int* next = std::min_element(open_.data(), open_.data() + open_count_);
      if (*next >> 8 > best_ + kSearchMargin) break;
      const int i = *next & 255;
      *next = open_[--open_count_];
      const Position child = parent_.position.after(moves_[i]);
      nodes_left_ = kNodeBudget - 1;
      verdicts[i] =
          stand({weights_, parent_, moves_[i], child}, seen_[i], -kMaxEstimate, kMaxEstimate);
      best_ = std::min(best_, verdicts[i].score);
    }
    for (const int i : std::span{checks_}.first(check_count_)) {
      // The search may stop once it has shown that the opponent gets this much.
      const int enough = std::clamp<int>(best_ + kCheckMargin, -kMaxStanding, kMaxEstimate);
      nodes_left_ = kNodeBudget;
      verdicts[i] = play(parent_, moves_[i], -enough, kMaxEstimate);
      verdicts[i].score = -verdicts[i].score;
      best_ = std::min(best_, verdicts[i].score);
    }
  }

 private:
  // In centipawns.
  static constexpr int kSearchMargin = 30;  ///< A guess this near the best move is searched.
  static constexpr int kCheckMargin = 150;  ///< A check this far below it needs no exact score.
  static constexpr int kFutileMargin = 60;  ///< What a capture may win beyond its material.
  static constexpr int kMaxStanding = kMaxEstimate - 100;  ///< Only a mate gives more.

  static constexpr int kNodeBudget = 24;  ///< Once a move has spent it, no more nodes branch.

  /// What is kept of a position's activity.
  struct Seen {
    typename Judge::Inputs inputs;
    Bitboard targets;
  };
  HWY_INLINE Seen see(const auto& activity, std::size_t place) const {
    return {judge_.inputs(activity, place), activity.targets(place)};
  }

  /// For as many moves as fill a vector. The last move stands in for any that are lacking.
  template <std::size_t... kPlace>
  HWY_INLINE void guess_from(std::size_t first, std::span<Verdict> verdicts,
                             std::index_sequence<kPlace...> /*places*/) {
    const std::size_t last = moves_.size() - 1;
    const Position children[]{parent_.position.after(moves_[std::min(first + kPlace, last)])...};
    const Activity<kAtOnce> activity{{&children[kPlace].board()...}};
    for (std::size_t place = 0, i = first; place < kAtOnce && i <= last; ++place, ++i) {
      const Position& child = children[place];
      if (const std::optional<Leaf> result = final_leaf(child)) {
        verdicts[i] = {result->score(), Verdict::kFinal};
        best_ = std::min(best_, verdicts[i].score);
      } else if (child.in_check()) {
        verdicts[i] = {kMaxEstimate, Verdict::kForeseen};
        checks_[check_count_++] = i;
      } else {
        const Seen& seen = seen_[i] = see(activity, place);
        const bool tense = GoodCaptures::may_exist(child, seen.targets);
        verdicts[i] = judge({weights_, parent_, moves_[i], child}, seen, tense ? kGuess : kStanding,
                            activity.likely_gain(place));
        open_[open_count_] = verdicts[i].score * 256 + static_cast<int>(i);
        open_count_ += tense;
        best_ = std::min(best_, tense ? best_ : verdicts[i].score);
      }
    }
  }

  HWY_INLINE Verdict judge(const Node<T>& node, const Seen& seen, Head head, int bonus = 0) {
    const int score = judge_(node, seen.inputs, head) + bonus;
    return {std::clamp(score, -kMaxStanding, kMaxStanding), judgements_++};
  }

  HWY_INLINE Verdict search(const Node<T>& node, int alpha, int beta) {
    const Position& position = node.position;
    if (position.insufficient_material()) return {0, Verdict::kForeseen};
    if (--nodes_left_ > 0 && position.in_check()) return evade(node, alpha, beta);
    return stand(node, see(Activity<1>{{&position.board()}}, 0), alpha, beta);
  }

  /// The side to move may capture, or keep what it has.
  HWY_INLINE Verdict stand(const Node<T>& node, const Seen& seen, int alpha, int beta) {
    const Verdict standing = judge(node, seen, kStanding);
    if (standing.score >= beta || nodes_left_ <= 0 ||
        !GoodCaptures::may_exist(node.position, seen.targets)) {
      return standing;
    }
    return capture(node, seen.targets, standing, alpha, beta);
  }

  HWY_NOINLINE HWY_FLATTEN Verdict play(const Node<T>& node, Move move, int alpha, int beta) {
    const Position child = node.position.after(move);
    const Verdict reply = search({weights_, node, move, child}, -beta, -alpha);
    return {-reply.score, reply.source};
  }

  HWY_NOINLINE HWY_FLATTEN Verdict evade(const Node<T>& node, int alpha, int beta) {
    const MoveList moves = legal_moves(node.position);
    Verdict best{-kMaxEstimate, Verdict::kForeseen};
    for (const bool captures : {true, false}) {
      for (const Move move : moves) {
        if (node.position.is_capture(move) != captures) continue;
        const Verdict verdict = play(node, move, std::max(alpha, best.score), beta);
        if (verdict.score > best.score) best = verdict;
        if (best.score >= beta) return best;
      }
    }
    return best;
  }

  HWY_NOINLINE HWY_FLATTEN Verdict capture(const Node<T>& node, Bitboard targets, Verdict standing,
                                           int alpha, int beta) {
    const GoodCaptures captures{node.position, targets};
    Verdict best = standing;
    for (const auto& [move, gain] : captures.entries()) {
      alpha = std::max(alpha, best.score);
      if (alpha >= beta || standing.score + gain + kFutileMargin <= alpha) break;

      const Verdict verdict = play(node, move, alpha, beta);
      if (verdict.score > best.score) best = verdict;
    }
    return best;
  }

  const Weights<T>& weights_;
  Judge& judge_;
  Node<T> parent_;
  std::span<const Move> moves_;
  std::array<int, MoveList::kCapacity> open_;   ///< Guesses: the score times 256, plus the index.
  std::array<Seen, MoveList::kCapacity> seen_;  ///< After each move that has a guess.
  std::array<std::uint8_t, MoveList::kCapacity> checks_;
  int open_count_ = 0;
  int check_count_ = 0;
  int best_ = kMaxEstimate;  ///< The lowest score of a child that is no guess.
  int judgements_ = 0;
  int nodes_left_ = 0;
};

}  // namespace banyan::net::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
