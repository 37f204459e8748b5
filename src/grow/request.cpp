#include "banyan/grow/request.hpp"

#include <fmt/core.h>

#include <fstream>
#include <set>

#include "banyan/chess/epd.hpp"
#include "banyan/chess/fen.hpp"
#include "banyan/chess/movegen.hpp"
#include "banyan/chess/packed.hpp"

namespace banyan {
namespace {

Error contradiction(const GrowRequest& request, std::string_view cause) {
  return bad_input(fmt::format("{}: {}", request.tree.string(), cause),
                   "A tree keeps the settings that it was created with. Leave the option out, or "
                   "start a new tree.");
}

Position with_moves(const Position& root, bool chess960) {
  if (has_legal_move(root)) return root;
  throw bad_input(fmt::format("the root {} has no moves: it is {}", to_fen(root, chess960),
                              root.in_check() ? "checkmate" : "stalemate"),
                  "Name a position in which the game goes on.");
}

}  // namespace

Manifest reconcile(const GrowRequest& request, std::optional<Manifest> existing,
                   const std::string& evaluator) {
  const bool is_new = !existing;
  Manifest manifest = is_new ? Manifest{.evaluators = {evaluator}} : *std::move(existing);
  Settings& settings = manifest.settings;
  if (request.chess960 && !is_new && !settings.chess960) {
    throw contradiction(request, "--chess960 was given, but this is a tree of standard chess");
  }
  settings.chess960 = settings.chess960 || request.chess960;

  for (const NumericSetting& setting : kNumericSettings) {
    const auto given = request.settings.find(setting.name);
    if (given == request.settings.end()) continue;
    if (!is_new && given->second != settings.*setting.member) {
      throw contradiction(request, fmt::format("--{} is {}, but the tree's is {}", setting.name,
                                               given->second, settings.*setting.member));
    }
    settings.*setting.member = given->second;
  }

  if (manifest.evaluators.back() != evaluator) {
    throw bad_input(fmt::format("{}: the tree was scored by '{}', but this run would use '{}'",
                                request.tree.string(), manifest.evaluators.back(), evaluator),
                    "Continue with the release of Banyan that grew it, or start a new tree.");
  }
  return manifest;
}

std::vector<Position> named_roots(const GrowRequest& request, bool chess960) {
  std::vector<Position> named;
  for (const std::string& fen : request.root_fens) {
    try {
      named.push_back(with_moves(parse_position(fen, chess960), chess960));
    } catch (const Error& error) {
      throw error.at("--root");
    }
  }
  if (request.roots_file) {
    const std::string name = request.roots_file->string();
    std::ifstream in{name};
    if (!in) throw system_error(name, "open");
    const std::size_t before = named.size();
    for_each_epd(in, name, chess960,
                 [&](const Epd& epd) { named.push_back(with_moves(epd.position, chess960)); });
    if (named.size() == before) {
      throw bad_input(fmt::format("{}: holds no position", name), "Put a FEN or EPD on each line.");
    }
  }
  std::vector<Position> roots;
  add_new_roots(roots, named);
  return roots;
}

std::size_t add_new_roots(std::vector<Position>& known, const std::vector<Position>& roots) {
  std::set<PackedPosition> seen;
  for (const Position& root : known) seen.insert(pack(root));
  const std::size_t before = known.size();
  for (const Position& root : roots) {
    if (seen.insert(pack(root)).second) known.push_back(root);
  }
  return known.size() - before;
}

}  // namespace banyan
