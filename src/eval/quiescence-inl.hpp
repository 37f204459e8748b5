// Highway includes this file once for each instruction set, hence the toggling guard.
#if defined(BANYAN_EVAL_QUIESCENCE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BANYAN_EVAL_QUIESCENCE_INL
#undef BANYAN_EVAL_QUIESCENCE_INL
#else
#define BANYAN_EVAL_QUIESCENCE_INL
#endif

#include "banyan/chess/movegen.hpp"
#include "banyan/tree/score.hpp"
#include "eval/accumulator-inl.hpp"
#include "eval/captures.hpp"

HWY_BEFORE_NAMESPACE();
namespace banyan::net::HWY_NAMESPACE {

#ifndef XH
#define XH 80
#endif
#ifndef XD
#define XD 0
#endif
/// A score for the side to move, and which call of the judge it comes from, counting from zero.
struct Verdict {
  static constexpr int kByTheRules = -1;

  int score;
  int judgement = kByTheRules;
};

/// Scores the moves of one position by playing out winning captures, promotions and check
/// evasions. `Judge` turns a node and its activity into centipawns for the side to move.
/// Training runs this same search.
template <class T, class Judge>
class Quiescence {
 public:
  HWY_INLINE Quiescence(const Weights<T>& weights, Judge& judge, const Node<T>& parent)
      : weights_{weights}, judge_{judge}, opponent_{~parent.position.side_to_move()} {
    const Activity activity{parent.position};
    int expected = stand(parent, activity).score;
    if (!parent.position.in_check())
      expected += WinningMoves{parent.position, activity.targets()}.best_gain();
    refuted_ = kRefutedMargin - expected;
  }

  /// `child` is one move from the parent. Only a mate gives ±kMaxEstimate.
  HWY_INLINE Verdict score(const Node<T>& child) {
    last_branching_ = judgements_ + kNodeBudget;
    checks_left_ = kCheckBudget;
    return search(child, -kMaxEstimate, kMaxEstimate);
  }

 private:
  static constexpr int kNodeBudget = 24;  ///< Once a move has spent it, no more nodes branch.
  static constexpr int kCheckBudget = 8;
  static constexpr int kRefutedMargin = XH;
  static constexpr int kFutileMargin = 60;  ///< What a capture may win beyond its material.
  static constexpr int kMaxStanding = kMaxEstimate - 2000;

  HWY_INLINE Verdict stand(const Node<T>& node, const Activity& activity) {
    return {std::clamp(judge_(node, activity), -kMaxStanding, kMaxStanding), judgements_++};
  }

  HWY_INLINE Verdict search(const Node<T>& node, int alpha, int beta) {
    const Position& position = node.position;
    if (position.insufficient_material()) return {0};
    if (position.in_check() && --checks_left_ >= 0) return evade(node, alpha, beta);

    const Activity activity{position};
    const Verdict standing = stand(node, activity);
    if (standing.score >= beta || position.in_check() ||
        !WinningMoves::may_exist(position, activity.targets())) {
      return standing;
    }
    return capture(node, activity.targets(), standing, alpha, beta);
  }

  HWY_NOINLINE HWY_FLATTEN Verdict play(const Node<T>& node, Move move, int alpha, int beta) {
    const Verdict reply = search(Node<T>{weights_, node, move}, -beta, -alpha);
    return {-reply.score, reply.judgement};
  }

  HWY_NOINLINE HWY_FLATTEN Verdict evade(const Node<T>& node, int alpha, int beta) {
    const MoveList moves = legal_moves(node.position);
    Verdict best{-kMaxEstimate};
    for (const bool captures : {true, false}) {
      for (const Move move : moves) {
        if (node.position.is_capture(move) != captures) continue;
        const Verdict verdict = play(node, move, std::max(alpha, best.score), beta);
        if (verdict.score > best.score) best = verdict;
        if (best.score >= beta) return best;
        if (best.score >= refuted_ + XD && node.position.side_to_move() == opponent_) return best;
      }
    }
    return best;
  }

  HWY_NOINLINE HWY_FLATTEN Verdict capture(const Node<T>& node, Bitboard targets, Verdict standing,
                                           int alpha, int beta) {
    const WinningMoves winning{node.position, targets};
    // Most moves that allow a capture are blunders. For those, counting the exchange is enough.
    const int counted = standing.score + winning.best_gain();
    const bool refuted = node.position.side_to_move() == opponent_ && counted >= refuted_;
    if (refuted || judgements_ >= last_branching_) return {counted, standing.judgement};

    Verdict best = standing;
    for (const auto& [move, gain] : winning.entries()) {
      alpha = std::max(alpha, best.score);
      if (alpha >= beta || standing.score + gain + kFutileMargin <= alpha) break;
      const Verdict verdict = play(node, move, alpha, beta);
      if (verdict.score > best.score) best = verdict;
    }
    return best;
  }

  const Weights<T>& weights_;
  Judge& judge_;
  Color opponent_;
  int refuted_;  ///< The opponent's score from which a move is far worse than the parent promised.
  int judgements_ = 0;
  int last_branching_ = 0;
  int checks_left_ = 0;
};

}  // namespace banyan::net::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
