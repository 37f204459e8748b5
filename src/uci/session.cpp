#include "banyan/uci/session.hpp"

#include <fmt/format.h>

#include <atomic>
#include <condition_variable>
#include <istream>
#include <mutex>
#include <thread>

#include "../chess/text.hpp"
#include "banyan/chess/notation.hpp"

namespace banyan {
namespace {

struct TextOption {
  std::string_view name;
  std::string PlayerSetup::* member;
};
constexpr std::array<TextOption, 4> kTextOptions{{{"Tree", &PlayerSetup::tree},
                                                  {"Book", &PlayerSetup::book},
                                                  {"SyzygyPath", &PlayerSetup::tables},
                                                  {"Engine", &PlayerSetup::engine}}};

/// The thread that reads commands never searches, so that `isready` and `stop` are heard at once.
class UciSession {
 public:
  UciSession(std::ostream& out, PlayerSetup setup) : out_{out}, setup_{std::move(setup)} {}

  /// False for `quit`. As the protocol asks, unknown words before a command are passed over.
  bool obey(std::string_view words) {
    for (auto word = text::take_word(words); !word.empty(); word = text::take_word(words)) {
      if (word == "quit") return false;
      try {
        if (obey(word, words)) break;
      } catch (const Error& error) {
        const std::string_view message = error.what();
        say(fmt::format("info string {}: {}", word, message.substr(0, message.find('\n'))));
        break;
      }
    }
    return true;
  }

 private:
  bool obey(std::string_view command, std::string_view words) {
    if (command == "uci") {
      introduce();
    } else if (command == "isready") {
      if (!is_searching_) prepare();
      say("readyok");
    } else if (command == "setoption") {
      set_option(words);
    } else if (command == "ucinewgame") {
      is_new_game_ = true;
    } else if (command == "position") {
      game_.reset();  // After a bad one, a move for the position before would be illegal.
      game_ = PlayedGame::parse(words, chess960_);
    } else if (command == "go") {
      go(words);
    } else if (command == "stop") {
      search_.request_stop();
    } else if (command == "ponderhit") {
      const std::scoped_lock lock{hit_mutex_};
      is_pondering_ = false;
      hit_.notify_all();
    } else {
      return false;
    }
    return true;
  }

  void say(const std::string& line) {
    const std::scoped_lock lock{out_mutex_};
    out_ << line << '\n' << std::flush;
  }

  void introduce() {
    say("id name Banyan\nid author the Banyan authors");
    for (const auto& [name, member] : kTextOptions) {
      const std::string& value = setup_.*member;
      say(fmt::format("option name {} type string default {}", name,
                      value.empty() ? "<empty>" : value));
    }
    say("option name MultiPV type spin default 1 min 1 max 256\n"
        "option name Hash type spin default 16 min 1 max 1048576\n"
        "option name Threads type spin default 1 min 1 max 1024\n"
        "option name Move Overhead type spin default 30 min 0 max 10000\n"
        "option name UCI_Chess960 type check default false\n"
        "uciok");
  }

  void set_option(std::string_view words) {
    text::take_word(words);
    std::string name;
    for (auto word = text::take_word(words); !word.empty() && word != "value";
         word = text::take_word(words)) {
      name.append(name.empty() ? "" : " ").append(word);
    }
    const std::string_view value = text::trimmed(words);
    const auto is = [&](std::string_view known) { return equal_ignoring_case(name, known); };
    const auto number = [&](std::uint64_t lowest, std::uint64_t highest) {
      return static_cast<int>(std::clamp(parse_count(value), lowest, highest));
    };
    for (const auto& [known, member] : kTextOptions) {
      if (is(known)) setup_.*member = value == "<empty>" ? "" : value;
    }
    if (is("MultiPV")) lines_ = number(1, 256);
    if (is("Hash")) setup_.hash = std::to_string(number(1, 1 << 20));
    if (is("Threads")) setup_.threads = std::to_string(number(1, 1024));
    if (is("Move Overhead")) overhead_ = std::chrono::milliseconds{number(0, 10'000)};
    if (is("UCI_Chess960")) chess960_ = equal_ignoring_case(value, "true");
  }

  /// Waits for the last search, as a script that sends one `go` after another expects.
  void prepare() {
    if (is_open_ended_) search_.request_stop();
    if (search_.joinable()) search_.join();
    if (std::exchange(is_new_game_, false)) player_.new_game();
    player_.prepare(setup_);
  }

  void go(std::string_view words) {
    Go request{words, game_.value_or(PlayedGame{}), chess960_, overhead_};
    if (is_searching_) {
      prepare();
      request.start = Clock::now();
    }
    prepare();
    request.lines = lines_;
    if (!game_) request.moves = {};
    is_searching_ = true;
    is_pondering_ = request.ponders;
    is_open_ended_ = request.ponders || request.is_infinite;
    search_ = std::jthread{[this, request](const std::stop_token& stop) { answer(request, stop); }};
  }

  void answer(Go request, const std::stop_token& stop) {
    if (request.ponders) {
      std::unique_lock lock{hit_mutex_};
      hit_.wait(lock, stop, [this] { return !is_pondering_; });
      request.start = Clock::now();
    }
    std::string best = "0000";
    if (request.moves.empty()) {
      say(request.game.position().in_check() ? "info depth 0 score mate 0"
                                             : "info depth 0 score cp 0");
    } else {
      const std::vector<Move> line = player_.think(request, stop);
      best = to_uci(line[0], request.chess960);
      if (line.size() > 1) best += " ponder " + to_uci(line[1], request.chess960);
    }
    std::unique_lock lock{hit_mutex_};
    hit_.wait(lock, stop, [&] { return !request.is_infinite; });
    is_searching_ = false;
    say("bestmove " + best);
  }

  std::ostream& out_;
  std::mutex out_mutex_;
  PlayerSetup setup_;
  int lines_ = 1;
  Seconds overhead_{0.03};
  bool chess960_ = false;
  bool is_new_game_ = false;
  std::optional<PlayedGame> game_ = PlayedGame{};
  Player player_{[this](const std::string& line) { say(line); }};

  std::mutex hit_mutex_;
  std::condition_variable_any hit_;
  bool is_pondering_ = false;
  bool is_open_ended_ = false;
  std::atomic<bool> is_searching_ = false;
  std::jthread search_;  ///< Last, so that it is stopped first.
};

}  // namespace

void serve_uci(std::istream& in, std::ostream& out, const PlayerSetup& setup) {
  in.tie(nullptr);  // Reading would otherwise flush the output, while a search writes to it.
  UciSession session{out, setup};
  for (std::string line; std::getline(in, line) && session.obey(line);) {
  }
}

}  // namespace banyan
