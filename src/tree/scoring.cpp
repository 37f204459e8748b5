#include "banyan/tree/scoring.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace banyan {

std::string SearchLimit::words() const {
  constexpr std::array kNames{"depth", "nodes", "movetime"};
  return fmt::format("{} {}", kNames.at(kind), amount);
}

std::string Scoring::description() const {
  if (limit.amount == 0) return name;
  constexpr std::uint64_t kMostMoves = 218;
  std::string text = fmt::format("{}, {} for {}", name, limit.words(),
                                 full_moves >= kMostMoves ? std::string{"every move"}
                                                          : fmt::format("the best {}", full_moves));
  for (const auto& option : options) text += fmt::format(", {}={}", option.name, option.value);
  return text;
}

double Scoring::typical_seconds() const {
  const auto amount = static_cast<double>(limit.amount);
  if (!uses_engine()) return 1e-4 * std::pow(3.3, amount);
  if (limit.kind == SearchLimit::kDepth) return 4e-4 * std::pow(1.6, amount);
  return amount / (limit.kind == SearchLimit::kNodes ? 5e5 : 1e3);
}

}  // namespace banyan
