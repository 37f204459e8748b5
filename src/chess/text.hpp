#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

/// Small helpers that the readers of FEN, EPD and moves share. None depends on the locale.
namespace banyan::text {

/// A set of bytes. The standard's find_first_of would call memchr for each byte of the text.
class Characters {
 public:
  consteval Characters(const char* members) {
    for (const unsigned char c : std::string_view{members}) bits_[c / 64] |= 1ULL << c % 64;
  }
  [[nodiscard]] constexpr bool contains(unsigned char c) const {
    return (bits_[c / 64] >> c % 64 & 1) != 0;
  }

 private:
  std::array<std::uint64_t, 4> bits_{};
};

inline constexpr Characters kSpaces = " \t\r\n\f\v";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_file(char c) { return c >= 'a' && c <= 'h'; }
constexpr bool is_rank(char c) { return c >= '1' && c <= '8'; }
constexpr char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr char upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 32) : c; }
constexpr bool is_number(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, is_digit);
}

inline constexpr auto kMoveMarks = [] {
  std::array<bool, 256> marks{};
  for (const unsigned char mark : std::string_view{"xX:-=/()+#!?. \t\r\n"}) marks[mark] = true;
  return marks;
}();
/// Whether `c` only decorates a written move.
constexpr bool is_move_mark(unsigned char c) { return kMoveMarks[c]; }

constexpr void skip(std::string_view& text, const Characters& characters) {
  while (!text.empty() && characters.contains(text.front())) text.remove_prefix(1);
}

constexpr std::string_view trimmed(std::string_view text, const Characters& characters = kSpaces) {
  skip(text, characters);
  while (!text.empty() && characters.contains(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes the next word from `text`, and returns it. Empty at the end.
constexpr std::string_view take_word(std::string_view& text, const Characters& gaps = kSpaces) {
  skip(text, gaps);
  const std::string_view word{text.begin(),
                              std::ranges::find_if(text, [&](char c) { return gaps.contains(c); })};
  text.remove_prefix(word.size());
  return word;
}

/// A user's text for a message: in quotes, short, and with unprintable bytes spelt out.
std::string quote(std::string_view text);

/// `text` with typeset spaces, dashes, quotes, dots and figurines as a keyboard would give them.
std::string as_typed(std::string_view text);

}  // namespace banyan::text
