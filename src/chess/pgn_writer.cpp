#include <fmt/format.h>

#include "banyan/chess/fen.hpp"
#include "banyan/chess/notation.hpp"
#include "banyan/chess/pgn.hpp"
#include "text.hpp"

namespace banyan {
namespace {

std::string tag_line(std::string_view name, std::string_view value) {
  std::string line = fmt::format("[{} \"", name);
  for (const char c : value) {
    if (c == '"' || c == '\\') line += '\\';
    line += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return line + "\"]\n";
}

std::string tag_section(const Game& game) {
  std::string lines;
  Tags written;
  const auto write = [&](std::string_view name, std::string_view value) {
    if (written.find(name)) return;
    written.add(name, "");
    lines += tag_line(name, value);
  };
  for (const std::string_view name : {"Event", "Site", "Date", "Round", "White", "Black"}) {
    write(name, game.tags.find(name).value_or(name == "Date" ? "????.??.??" : "?"));
  }
  write("Result", result_text(game.result));
  const bool chess960 = game.chess960 || has_chess960_castling(game.start);
  if (chess960) write("Variant", "Chess960");
  if (chess960 || game.start != Position::start() || game.first_move_number != 1) {
    std::string fen = to_fen(game.start, chess960);
    fen.pop_back();
    write("SetUp", "1");
    write("FEN", fen + std::to_string(game.first_move_number));
  }
  for (std::size_t i = 0; i < game.tags.size(); ++i) {
    write(game.tags.at(i).first, game.tags.at(i).second);
  }
  return lines;
}

class Movetext {
 public:
  explicit Movetext(const Game& game)
      : game_{game}, first_reply_(game.moves.size() + 1, kNone), next_choice_(game.moves.size()) {
    for (int i = static_cast<int>(game.moves.size()) - 1; i >= 0; --i) {
      next_choice_[i] = std::exchange(first_reply_[game.moves[i].parent + 1], i);
    }
    put_comment(game.comment);
    put_replies_to(kGameStart);
    put(result_text(game.result));
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  static constexpr int kNone = -1;
  static constexpr std::size_t kColumns = 80;

  void put_replies_to(int parent) {
    for (int move = first_reply_[parent + 1]; move != kNone; move = first_reply_[move + 1]) {
      put_move(move, "");
      for (int other = next_choice_[move]; other != kNone; other = next_choice_[other]) {
        needs_number_ = true;
        put_move(other, "(");
        put_replies_to(other);
        put(")");
        needs_number_ = true;
      }
    }
  }

  void put_move(int index, std::string word) {
    const GameMove& move = game_.moves[index];
    const Position& before = game_.position_after(move.parent);
    const bool white = before.side_to_move() == kWhite;
    if (std::exchange(needs_number_, false) || white) {
      const int number = game_.first_move_number + (move.ply - 1 + game_.start.side_to_move()) / 2;
      word += fmt::format("{}{} ", number, white ? "." : "...");
    }
    put(word + (move.move == Move{} ? "--" : to_san(before, move.move)));
    for (const int nag : move.nags) {
      if (nag != 0) put(fmt::format("${}", nag));
    }
    put_comment(move.comment);
  }

  void put_comment(std::string comment) {
    if (text::trimmed(comment).empty()) return;
    // PGN has no escape for a brace.
    std::ranges::replace(comment, '{', '(');
    std::ranges::replace(comment, '}', ')');
    std::ranges::replace_if(comment, [](unsigned char c) { return c < ' '; }, ' ');
    comment = fmt::format("{{{}}}", text::trimmed(comment));
    for (std::string_view rest = comment; !rest.empty();) put(text::take_word(rest));
    needs_number_ = true;
  }

  void put(std::string_view word) {
    // At the start of a line, these would read as a tag or an escape.
    const bool may_wrap = !word.starts_with('[') && !word.starts_with('%');
    if (may_wrap && !text_.empty() && text_.size() - line_start_ + word.size() >= kColumns) {
      text_ += '\n';
      line_start_ = text_.size();
    } else if (!text_.empty() && word != ")") {
      text_ += ' ';
    }
    text_ += word;
  }

  const Game& game_;
  std::vector<int> first_reply_;  ///< By the parent's index, plus one.
  std::vector<int> next_choice_;
  std::string text_;
  std::size_t line_start_ = 0;
  bool needs_number_ = true;
};

}  // namespace

std::string to_pgn(const Game& game) {
  return tag_section(game) + '\n' + Movetext{game}.text() + "\n\n";
}

}  // namespace banyan
