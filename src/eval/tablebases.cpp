#include "banyan/eval/tablebases.hpp"

#include <fmt/format.h>

#include "banyan/base/error.hpp"

namespace banyan {

Leaf table_leaf(Wdl result, bool cursed_wins) {
  if (result >= (cursed_wins ? Wdl::kCursedWin : Wdl::kWin)) {
    return Leaf::final(LeafKind::kTablebaseWin);
  }
  const bool is_lost = result <= (cursed_wins ? Wdl::kBlessedLoss : Wdl::kLoss);
  return Leaf::final(is_lost ? LeafKind::kTablebaseLoss : LeafKind::kTablebaseDraw);
}

const Tablebases& Tablebases::open(const std::string& directories) {
  static const Tablebases tables{directories};
  if (tables.directories_ == directories) return tables;
  throw bad_input(
      fmt::format("{}: the tables of {} are already loaded", directories, tables.directories_),
      "Start the program again to use other tables.");
}

}  // namespace banyan
