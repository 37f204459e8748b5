#pragma once

#include <functional>
#include <iosfwd>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "banyan/chess/position.hpp"

namespace banyan {

/// One line of FEN or EPD.
struct Epd {
  Position position;
  /// Operands by opcode, without their quotes: `bm e4 d4; id "a b";` gives {e4, d4} and {a b}.
  std::map<std::string, std::vector<std::string>, std::less<>> operations;

  /// The first operand of `opcode`, or nothing.
  [[nodiscard]] std::string_view operand(std::string_view opcode) const;
};

/// Throws an Error if the position is malformed or illegal.
[[nodiscard]] Epd parse_epd(std::string_view line, bool chess960);

/// A position that a user names: FEN, EPD or "startpos". Throws if moves or stray words follow it.
[[nodiscard]] Position parse_position(std::string_view written, bool chess960);

/// Like std::getline, for any of the three kinds of line end. Throws unless it is a line of text.
bool read_text_line(std::istream& in, std::string& line);
/// A row as typed, without a spreadsheet's padding. Empty for a blank row or a # comment.
[[nodiscard]] std::string row_content(std::string_view line);

/// Reads a file of FEN or EPD lines, passing over blank rows and # comments. Errors, and those that
/// `visit` throws, name the file as `name`, and the line.
void for_each_epd(std::istream& in, std::string_view name, bool chess960,
                  const std::function<void(const Epd&)>& visit);

}  // namespace banyan
