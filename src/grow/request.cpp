#include "banyan/grow/request.hpp"

#include <fmt/format.h>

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

bool plays_chess960(const GrowRequest& request, const std::optional<Manifest>& existing) {
  if (request.chess960 && existing && !existing->settings.chess960) {
    throw contradiction(request, "--chess960 was given, but this is a tree of standard chess");
  }
  return existing ? existing->settings.chess960 : request.chess960;
}

Manifest reconcile(const GrowRequest& request, std::optional<Manifest> existing,
                   const Scoring& scoring, std::span<const Position> named) {
  Manifest manifest = existing.value_or(Manifest{});
  Settings& settings = manifest.settings;
  settings.chess960 = plays_chess960(request, existing);
  if (!existing) fit_batches(settings, scoring);
  if (request.preset) request.preset->apply(settings, named);
  for (const NumericSetting& setting : kNumericSettings) {
    std::uint64_t& value = settings.*setting.member;
    const auto given = request.settings.find(setting.name);
    if (given != request.settings.end()) value = given->second;
    if (!existing || value == existing->settings.*setting.member) continue;
    throw contradiction(
        request, fmt::format("{}--{} is {}, but the tree's is {}",
                             given == request.settings.end() ? "the preset's " : "", setting.name,
                             value, existing->settings.*setting.member));
  }
  try {
    adopt_scoring(manifest, scoring, request);
  } catch (const Error& error) {
    throw error.at(request.tree.string());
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
