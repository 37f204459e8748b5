// A UCI engine that knows no chess but the rules, and misbehaves to order. A move's score is a
// hundred times a hash of it, plus the depth, so a tree shows how deep each move was searched.
//
//   name=TEXT    its name                  lines=N   the most lines; 1 for no MultiPV
//   fault=KIND   what goes wrong           after=N   how many searches go well first
//   fen=TEXT     only where the FEN starts so         while=FILE   only while that file exists
//   log=FILE     gets its process and the position for each finished search

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <vector>

#include "banyan/chess/fen.hpp"
#include "banyan/chess/key.hpp"
#include "banyan/chess/movegen.hpp"
#include "banyan/chess/notation.hpp"

namespace {

using namespace banyan;

std::map<std::string, std::string> script{{"name", "Scripted"}, {"lines", "256"}, {"after", "0"}};

[[noreturn]] void hang() {
  std::cout.flush();
  while (true) ::pause();
}

std::string fault_for(const std::string& fen) {
  static int searches = 0;
  const bool is_due = ++searches > std::stoi(script["after"]) && fen.starts_with(script["fen"]) &&
                      (script["while"].empty() || std::filesystem::exists(script["while"]));
  return is_due ? script["fault"] : "";
}

void search(const std::string& fen, int depth, std::size_t lines) {
  const std::string fault = fault_for(fen);
  if (fault.starts_with("shallow")) --depth;
  const Position position = parse_fen(fen, false);
  std::vector<std::pair<int, std::string>> moves;
  for (const Move move : legal_moves(position)) {
    const int hundreds = static_cast<int>(key_of(position.after(move)) % 90) + 1;
    moves.emplace_back(100 * hundreds + depth, to_uci(move, false));
  }
  std::ranges::sort(moves, std::greater{});
  const std::string best = moves.front().second;
  moves.resize(std::min(moves.size(), lines));

  if (fault == "shallow-mate") moves.front().first = 30'000;
  if (fault == "omit") moves.pop_back();
  if (fault == "repeat") moves.back() = moves.front();
  if (fault == "illegal") moves.front().second = "a1a1";
  if (fault == "garbage") std::cout << "\x01\xff\ninfo depth 1 score cp 1x2 pv " << best << '\n';
  if (fault == "noise") std::cout << "\xff\r\n\ninfo string score cp 9 pv a1a1\ninfo nodes 5\n";
  for (std::size_t i = 0; i < moves.size() && fault != "terse"; ++i) {
    std::cout << "info multipv " << i + 1 << " score cp " << moves[i].first
              << (fault == "bounds" ? " lowerbound" : "") << " depth " << depth << " pv "
              << moves[i].second << (fault == "noise" ? " \r\n" : "\n");
  }
  if (fault == "terse" && lines == 1)
    std::cout << "info score cp " << moves[0].first << " depth " << depth << '\n';
  if (fault == "crash") {
    std::cout.flush();
    std::cerr << "out of cheese\n";
    std::_Exit(7);
  }
  if (fault == "hang") hang();
  while (fault == "babble") std::cout << "info string thinking\n";
  if (script.contains("log")) {
    std::ofstream{script["log"], std::ios::app} << ::getpid() << ' ' << depth << ' ' << fen << '\n';
  }
  std::cout << "bestmove " << best << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  for (const std::string word : std::vector(argv + 1, argv + argc)) {
    script[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
  }
  std::string fen;
  std::size_t lines = 1;
  for (std::string line; std::getline(std::cin, line); std::cout.flush()) {
    const auto last_number = [&] { return std::stoi(line.substr(line.rfind(' '))); };
    if (line == "uci") {
      std::cout << "id name " << script["name"] << "\noption name Hash type spin min 1 max 99\n";
      std::cout << "option name Style type combo default Solid var Solid var Very Risky\n";
      if (script["lines"] != "1") {
        std::cout << "option name MultiPV type spin default 1 min 1 max " << script["lines"]
                  << '\n';
      }
      std::cout << "uciok\n";
    }
    if (line.starts_with("setoption name Style")) std::ofstream{"style"} << line;
    if (line == "isready") std::cout << "readyok\n";
    if (line.starts_with("setoption name MultiPV")) lines = last_number();
    if (line.starts_with("position fen ")) fen = line.substr(line.find("fen ") + 4);
    if (line.starts_with("go depth")) {
      search(fen, last_number(), lines);
      if (script["fault"] == "twice") search(fen, last_number(), lines);
    }
  }
}
