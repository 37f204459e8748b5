#include "text.hpp"

#include <fmt/format.h>

#include <array>
#include <numeric>
#include <utility>

namespace banyan::text {

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  std::string shown = "\"";
  for (const char c : text.substr(0, kLongest)) {
    if (c >= ' ' && c <= '~') {
      shown += c;
    } else {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    }
  }
  return shown + (text.size() > kLongest ? "...\"" : "\"");
}

std::string as_typed(std::string_view text) {
  static constexpr auto kPlain = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"\ufeff", ""}, {"\u200b", ""}, {"\u00a0", " "}, {"\u202f", " "}, {"\u2011", "-"},
       {"–", "-"},     {"—", "-"},     {"−", "-"},      {"“", "\""},     {"”", "\""},
       {"…", "..."},   {"×", "x"},     {"½", "1/2"},    {"♔", "K"},      {"♕", "Q"},
       {"♖", "R"},     {"♗", "B"},     {"♘", "N"},      {"♚", "K"},      {"♛", "Q"},
       {"♜", "R"},     {"♝", "B"},     {"♞", "N"}});
  const auto add_bits = [](char bits, char c) { return static_cast<char>(bits | c); };
  if ((std::accumulate(text.begin(), text.end(), '\0', add_bits) & 0x80) == 0)
    return std::string{text};
  std::string typed;
  typed.reserve(text.size());
  while (!text.empty()) {
    const auto starts = [&](const auto& entry) { return text.starts_with(entry.first); };
    const bool ascii = static_cast<unsigned char>(text.front()) < 0x80;
    const auto* entry = ascii ? kPlain.end() : std::ranges::find_if(kPlain, starts);
    const bool found = entry != kPlain.end();
    typed += found ? entry->second : text.substr(0, 1);
    text.remove_prefix(found ? entry->first.size() : 1);
  }
  return typed;
}

}  // namespace banyan::text
