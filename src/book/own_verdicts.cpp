#include "own_verdicts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "../chess/text.hpp"

namespace banyan {
namespace {

constexpr std::string_view kMarkCommand = "[%banyan mark ";
constexpr std::string_view kLineCommand = "[%banyan line ";
constexpr std::string_view kRefutedBy = " Refuted by ";
constexpr std::string_view kBetterIs = " Better is ";

struct Signed {
  std::size_t place;
  int number;
};

std::optional<Signed> take_command(std::string& comment, std::string_view command) {
  Signed found{comment.find(command), 0};
  const std::size_t end = comment.find(']', found.place);
  if (end == std::string::npos) return std::nullopt;
  std::from_chars(&comment[found.place + command.size()], &comment[end], found.number);
  comment.erase(found.place, end + 1 - found.place);
  return found;
}

void withdraw_verdict(GameMove& move) {
  const auto mark = take_command(move.comment, kMarkCommand);
  if (!mark) return;
  std::ranges::fill(std::ranges::remove(move.nags, mark->number), 0);
  const std::string_view rest = std::string_view{move.comment}.substr(mark->place);
  const std::size_t end = rest.find('.', rest.find(kBetterIs));
  if (end != std::string_view::npos &&
      (rest.starts_with(kRefutedBy) || rest.starts_with(kBetterIs))) {
    move.comment.erase(mark->place, end + 1);
  }
}

bool has_only_a_score(const GameMove& move) {
  std::string comment = move.comment;
  take_command(comment, "[%eval ");
  return move.nags[0] == 0 && text::trimmed(comment).empty();
}

}  // namespace

std::string signed_verdict(int nag, std::string_view refutation, std::string_view better) {
  return fmt::format(" {}{}]{}{}{}.", kMarkCommand, nag,
                     refutation.empty() ? "" : fmt::format("{}{}.", kRefutedBy, refutation),
                     kBetterIs, better);
}

std::string line_signature(std::size_t plies) { return fmt::format("{}{}]", kLineCommand, plies); }

Game without_own_verdicts(Game game) {
  // By the move's index plus one.
  struct Branch {
    int signed_plies = 0;
    int moves = 1;
    bool is_bare = true;
    int first_reply = 0;
    std::optional<int> kept_as;
  };
  std::vector<GameMove> moves = std::exchange(game.moves, {});
  std::vector<Branch> branches(moves.size() + 1);
  for (int i = static_cast<int>(moves.size()); i-- > 0;) {
    Branch& branch = branches[i + 1];
    withdraw_verdict(moves[i]);
    branch.signed_plies = take_command(moves[i].comment, kLineCommand).value_or(Signed{}).number;
    branch.is_bare &= has_only_a_score(moves[i]);
    Branch& parent = branches[moves[i].parent + 1];
    parent.moves += branch.moves;
    parent.is_bare &= branch.is_bare;
    parent.first_reply = i;
  }

  game.main_line_end = kGameStart;
  branches[0].kept_as = kGameStart;
  for (int i = 0; i < std::ssize(moves); ++i) {
    Branch& branch = branches[i + 1];
    const Branch& parent = branches[moves[i].parent + 1];
    const bool is_ours =
        branch.is_bare && branch.moves == branch.signed_plies && parent.first_reply != i;
    if (is_ours || !parent.kept_as) continue;
    branch.kept_as = game.add(*parent.kept_as, moves[i].move);
    game.moves.back().nags = moves[i].nags;
    game.moves.back().comment = std::move(moves[i].comment);
  }
  return game;
}

}  // namespace banyan
