#include "banyan/chess/game.hpp"

#include "text.hpp"

namespace banyan {

std::optional<GameResult> parse_result(std::string_view word) {
  if (word == "1-0" || word == "1:0") return GameResult::kWhiteWins;
  if (word == "0-1" || word == "0:1") return GameResult::kBlackWins;
  if (word == "1/2-1/2" || word == "1/2" || word == "1/2:1/2" || word == "0.5-0.5") {
    return GameResult::kDraw;
  }
  if (word == "*") return GameResult::kUnknown;
  return std::nullopt;
}

std::string_view result_text(GameResult result) {
  constexpr std::array<std::string_view, 4> kTexts{"*", "1-0", "1/2-1/2", "0-1"};
  return kTexts[static_cast<int>(result)];
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, text::lower, text::lower);
}

bool has_chess960_castling(const Position& position) {
  return std::ranges::any_of(std::array{kWhite, kBlack}, [&](Color color) {
    const Bitboard rooks = position.castling_rooks() & position.pieces(color);
    return rooks != 0 && (file_of(position.king(color)) != kFileE ||
                          (rooks & ~(file_bits(kFileA) | file_bits(kFileH))) != 0);
  });
}

Square written_en_passant(std::string_view fen) {
  std::string_view field;
  for (int i = 0; i < 4; ++i) field = text::take_word(fen, " \t\r\n,;\"'");
  if (field.size() != 2 || !text::is_file(text::lower(field[0])) || !text::is_rank(field[1])) {
    return kNoSquare;
  }
  return make_square(text::lower(field[0]) - 'a', field[1] - '1');
}

void Tags::add(std::string_view name, std::string_view value) {
  spans_.push_back({static_cast<std::uint32_t>(text_.size()),
                    static_cast<std::uint32_t>(name.size()),
                    static_cast<std::uint32_t>(value.size())});
  text_.append(name).append(value);
}

std::pair<std::string_view, std::string_view> Tags::at(std::size_t index) const {
  const Span& span = spans_[index];
  const char* name = text_.data() + span.start;
  return {{name, span.name_size}, {name + span.name_size, span.value_size}};
}

std::optional<std::string_view> Tags::find(std::string_view name) const {
  for (std::size_t i = 0; i < size(); ++i) {
    if (spans_[i].name_size == name.size() && equal_ignoring_case(at(i).first, name)) {
      return at(i).second;
    }
  }
  return std::nullopt;
}

Position after_null_move(const Position& before) {
  Board board = before.board();
  board.side_to_move = ~board.side_to_move;
  board.en_passant = kNoSquare;
  return Position{board};
}

void GameMove::add_nag(int nag) {
  const auto free = std::ranges::find(nags, 0);
  if (free != nags.end() && nag < 256) *free = static_cast<std::uint8_t>(nag);
}

void Game::clear() {
  tags.clear();
  start = Position::start();
  start_en_passant = kNoSquare;
  first_move_number = 1;
  chess960 = false;
  result = GameResult::kUnknown;
  comment.clear();
  moves.clear();
  main_line_end = kGameStart;
}

}  // namespace banyan
