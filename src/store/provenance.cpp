#include "banyan/store/provenance.hpp"

#include <algorithm>

namespace banyan {
namespace {

/// Of the blocks along `line` that hold estimates. Nothing is left of the others' evaluators' work.
std::vector<std::string> evaluators_along(const TreeView& tree, Position position,
                                          std::span<const Move> line) {
  const Manifest& manifest = tree.manifest();
  const auto is_estimate = [&](Record record) {
    return manifest.settings.layout.as_leaf(record).is_estimate();
  };
  std::vector<std::string> names;
  for (const Move move : line) {
    const StoredBlock block = tree.find(position).value();
    if (std::ranges::any_of(block.records, is_estimate)) {
      names.push_back(manifest.evaluators.at(block.entry->evaluator));
    }
    position = position.after(move);
  }
  return names;
}

}  // namespace

Provenance provenance_of(const TreeView& tree, const Position& position,
                         std::span<const Move> line) {
  const std::vector<std::string>& evaluators = tree.manifest().evaluators;
  const BlockEntry first = *tree.find(position).value().entry;
  Provenance provenance{.scored_by = evaluators.at(first.evaluator)};
  if (is_proven(first.score) || evaluators.size() == 1) return provenance;

  std::vector<std::string> used = evaluators_along(tree, position, line);
  if (!used.empty()) provenance.scored_by = used.front();
  // A move is best only against the others, and each has its score from the end of its own line.
  for (const Analysis analysis = analyse_linked(tree, position);
       const ScoredMove& move : analysis.moves) {
    if (!move.leaf.is_expanded() || is_proven(move.score)) continue;
    const Position after = position.after(move.move);
    std::ranges::move(evaluators_along(tree, after, best_line(tree, after)),
                      std::back_inserter(used));
  }
  for (const std::string& name : used) {
    if (name != evaluators.back() && std::ranges::count(provenance.older, name) == 0) {
      provenance.older.push_back(name);
    }
  }
  return provenance;
}

}  // namespace banyan
