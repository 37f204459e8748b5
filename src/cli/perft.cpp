#include "banyan/chess/perft.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "banyan/base/units.hpp"
#include "banyan/chess/epd.hpp"
#include "banyan/chess/movegen.hpp"
#include "banyan/chess/notation.hpp"
#include "banyan/cli/commands.hpp"
#include "banyan/cli/output.hpp"

namespace banyan::cli {
namespace {

int parse_depth(const std::string& text) {
  constexpr std::uint64_t kMaxDepth = 64;
  const std::uint64_t depth = parse_count(text);
  if (depth > kMaxDepth) {
    throw bad_input(fmt::format("{} plies are too many", depth),
                    fmt::format("Give at most {}.", kMaxDepth));
  }
  return static_cast<int>(depth);
}

class Perft : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {"perft", "Count the move paths of a given length, for each first move and in all",
            "banyan perft startpos 6"};
  }

  std::vector<Option> options() override {
    return {{"fen", "FEN", "The position, in quotes, or startpos",
             [this](const std::string& text) { fen_ = text; }, false, true},
            {"depth", "N", "In plies",
             [this](const std::string& text) { depth_ = parse_depth(text); }, false, true},
            flag("--chess960", "Use the castling rules of Chess960", chess960_),
            json_flag(json_)};
  }

  int run() override {
    const Position position = parse_position(fen_, chess960_);
    std::uint64_t total = depth_ == 0 ? 1 : 0;
    std::vector<std::string> members;
    for (const Move move : depth_ == 0 ? MoveList{} : legal_moves(position)) {
      const std::uint64_t paths = perft(position.after(move), depth_ - 1);
      total += paths;
      members.push_back(fmt::format(R"("{}": {})", to_uci(move, chess960_), paths));
      if (!json_) print(fmt::format("{}: {}\n", to_uci(move, chess960_), paths));
    }
    print(json_ ? fmt::format("{{\"moves\": {{{}}}, \"total\": {}}}\n", fmt::join(members, ", "),
                              total)
                : fmt::format("{}\n", total));
    return 0;
  }

 private:
  std::string fen_;
  int depth_ = 0;
  bool chess960_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> perft_command() { return std::make_unique<Perft>(); }

}  // namespace banyan::cli
