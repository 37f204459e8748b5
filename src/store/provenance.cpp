#include "banyan/store/provenance.hpp"

#include <algorithm>

namespace banyan {

Provenance provenance_of(const TreeView& tree, Position position, std::span<const Move> line) {
  const Manifest& manifest = tree.manifest();
  const BlockEntry first = *tree.find(position).value().entry;
  Provenance provenance{.scored_by = manifest.evaluators.at(first.evaluator)};
  if (is_proven(first.score)) return provenance;

  const auto is_estimate = [&](Record record) {
    return manifest.settings.layout.as_leaf(record).is_estimate();
  };
  std::vector<std::string>& older = provenance.older;
  bool has_estimates = false;
  for (const Move move : line) {
    const StoredBlock block = tree.find(position).value();
    position = position.after(move);
    // Nothing is left of its evaluator's work, and rescoring passes over it.
    if (std::ranges::none_of(block.records, is_estimate)) continue;
    const std::string& name = manifest.evaluators.at(block.entry->evaluator);
    if (!has_estimates) provenance.scored_by = name;
    has_estimates = true;
    if (name != manifest.evaluators.back() && std::ranges::find(older, name) == older.end()) {
      older.push_back(name);
    }
  }
  return provenance;
}

}  // namespace banyan
