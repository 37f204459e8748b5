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
  for (const Move move : line) {
    const StoredBlock block = tree.find(position).value();
    const std::string& name = manifest.evaluators.at(block.entry->evaluator);
    if (name != manifest.evaluators.back() && std::ranges::any_of(block.records, is_estimate) &&
        std::ranges::find(older, name) == older.end()) {
      older.push_back(name);
    }
    position = position.after(move);
  }
  return provenance;
}

}  // namespace banyan
