#include "banyan/uci/player.hpp"

#include <fmt/format.h>

#include <sstream>

#include "alarm.hpp"
#include "banyan/chess/notation.hpp"
#include "banyan/eval/evaluator.hpp"

namespace banyan {
namespace {

constexpr Seconds kToStartEngine{8};

}  // namespace

void Player::attempt(const std::string& source, const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    const std::string complaint = fmt::format("{}: {}", source, current_error().what());
    if (std::exchange(last_complaint_, complaint) == complaint) return;
    std::istringstream lines{complaint};
    for (std::string line; std::getline(lines, line);) say_("info string " + line);
  }
}

void Player::prepare(const PlayerSetup& setup) {
  const bool is_changed = setup_ != setup;
  setup_ = setup;
  if (is_changed) {
    tree_.reset();
    book_.reset();
    engine_.reset();
    tables_ = nullptr;
    if (!setup.book.empty()) attempt("Book", [&] { book_ = open_book(setup.book); });
    if (!setup.engine.empty()) attempt("Engine", [&] { start_engine(); });
    if (!setup.tables.empty()) {
      attempt("SyzygyPath", [&] { tables_ = &Tablebases::open(setup.tables); });
    }
  }
  if (!setup.tree.empty()) attempt("Tree", [&] { follow_tree(); });
}

void Player::follow_tree() {
  const TreeDirectory directory{setup_->tree};
  if (tree_ && !directory.has_newer_than(tree_->manifest().number)) return;
  tree_ = std::make_unique<TreeView>(directory);
  const std::string& own_tables = tree_->manifest().scoring.tables.directories;
  if (tables_ == nullptr && !own_tables.empty()) tables_ = &Tablebases::open(own_tables);
}

void Player::start_engine() {
  abandon_engine_ = {};
  auto engine =
      std::make_unique<UciEngine>(setup_->engine, kToStartEngine, abandon_engine_.get_token());
  engine->try_option({"Hash", setup_->hash});
  engine->try_option({"Threads", setup_->threads});
  if (!setup_->tables.empty()) engine->try_option({"SyzygyPath", setup_->tables});
  engine->new_game(kToStartEngine);
  engine_ = std::move(engine);
}

std::vector<Move> Player::think(const Go& go, const std::stop_token& stop) {
  std::vector<Move> line;
  attempt("Tree", [&] { line = look_up(go); });
  if (line.empty() && book_ && !go.is_infinite) attempt("Book", [&] { line = consult_book(go); });
  if (line.empty() && engine_) {
    attempt("Engine", [&] { line = ask_engine(go, stop); });
    if (line.empty()) engine_.reset();
  }
  return line.empty() ? std::vector{search_builtin(go, stop, say_)} : line;
}

std::vector<Move> Player::look_up(const Go& go) {
  const auto choice = choose(tree_.get(), tables_, go.game);
  if (!choice) return {};
  std::vector<Move> best;
  int rank = 0;
  for (const ScoredMove& move : choice->moves) {
    if (rank == go.lines || !go.allows(move.move)) continue;
    const auto line =
        playable_line(choice->is_by_tables ? nullptr : tree_.get(), go.game, move.move);
    say_(go.info(++rank, static_cast<int>(line.size()), move.score, line));
    if (rank == 1) best = line;
  }
  return best;
}

std::vector<Move> Player::consult_book(const Go& go) {
  std::vector<BookMove> moves = book_->probe(go.game.place()).moves;
  // A book cannot tell whether a draw is welcome, so that is left to a search.
  std::erase_if(moves, [&](const BookMove& move) {
    PlayedGame game = go.game;
    game.play(move.move);
    return move.weight == 0U || !go.allows(move.move) || allows_draw(game);
  });
  if (moves.empty()) return {};
  std::vector<double> weights(moves.size());
  std::ranges::transform(moves, weights.begin(), [](const auto& move) { return *move.weight; });
  const BookMove& move = moves[std::discrete_distribution{weights.begin(), weights.end()}(random_)];
  say_("info string book move");
  say_(go.info(1, 1, move.score.value_or(0), {&move.move, 1}));
  return {move.move};
}

std::vector<Move> Player::ask_engine(const Go& go, const std::stop_token& stop) {
  engine_->try_option({"MultiPV", std::to_string(std::min(go.lines, engine_->most_lines()))});
  if (!engine_->try_option({"UCI_Chess960", go.chess960 ? "true" : "false"}) && go.chess960) {
    throw bad_input("does not play Chess960");
  }
  // The engine minds its own clock. If it overruns it is told to stop, and soon after given up.
  const Seconds grace =
      std::clamp(go.most_time.value_or(Seconds{4}) / 2, Seconds{0.25}, Seconds{2});
  std::string answer;
  bool has_line = false;
  try {
    const Alarm alarm{go, go.most_time, stop, [&](Seconds overdue) {
                        engine_->send("stop");
                        if (overdue > grace) abandon_engine_.request_stop();
                      }};
    answer = engine_->go(go.game.as_uci(go.chess960), go.limits, std::chrono::years{1},
                         [&](std::string_view line) {
                           if (line.starts_with("info ")) say_(std::string{line});
                           has_line |= line.find(" pv ") != std::string_view::npos;
                         });
  } catch (const SearchAbandoned&) {
    throw Error{Fault::kMachine, "did not stop when told to"};
  }
  const MoveMatch match = match_move(go.game.position(), answer, go.chess960);
  if (match && go.allows(match.move)) {
    // An engine that is stopped at once may show no line, and GUIs expect one.
    if (!has_line) say_("info pv " + to_uci(match.move, go.chess960));
    return {match.move};
  }
  throw Error{Fault::kMachine, fmt::format("cannot play its answer '{}'", printable(answer))};
}

}  // namespace banyan
