#include "banyan/grow/lines.hpp"

#include <fmt/format.h>

#include <queue>

#include "banyan/chess/fen.hpp"
#include "banyan/eval/final_leaf.hpp"
#include "banyan/eval/tablebases.hpp"
#include "banyan/store/tree_view.hpp"

namespace banyan {
namespace {

class LinePlanner {
 public:
  LinePlanner(const LineGraph& lines, const TreeDirectory& directory, const Manifest& manifest)
      : lines_{lines}, chess960_{manifest.settings.chess960} {
    if (manifest.number > 0) tree_.emplace(directory);
    const std::string& tables = manifest.scoring.tables.directories;
    if (!tables.empty()) tables_ = &Tablebases::open(tables);
  }

  LinePlan plan() {
    // A first pass finds the starts that lie on no earlier line. The second has them compete.
    std::vector<LineGraph::Index> firsts;
    is_met_.assign(lines_.nodes().size(), false);
    for (const LineGraph::Index start : lines_.starts()) {
      if (is_met_[start] || !can_start(unpack(lines_.nodes()[start].position))) continue;
      firsts.push_back(start);
      std::ignore = follow({&start, 1});
    }
    is_met_.assign(is_met_.size(), false);
    return follow(firsts);
  }

 private:
  struct Candidate {
    double games;
    int ply;
    LineGraph::Index index;

    bool operator<(const Candidate& other) const {
      return std::tie(games, other.ply, other.index) < std::tie(other.games, ply, index);
    }
  };

  [[nodiscard]] bool can_start(const Position& position) const {
    if (chess960_ || !has_chess960_castling(position)) return has_legal_move(position);
    throw bad_input(
        fmt::format("a line starts from the Chess960 position {}", to_fen(position, true)),
        "Such lines need a tree that was created with --chess960.");
  }

  [[nodiscard]] bool is_final(const Position& position) const {
    return final_leaf(position) || (tables_ != nullptr && tables_->probe(position));
  }

  LinePlan follow(std::span<const LineGraph::Index> starts) {
    LinePlan plan;
    std::priority_queue<Candidate> waiting;
    // A book that counts no games still says how a position's games would divide.
    const auto offer = [&](LineGraph::Index index, int ply, double likely_games) {
      if (is_met_[index]) return;
      is_met_[index] = true;
      const auto games = static_cast<double>(lines_.nodes()[index].games);
      waiting.push({games > 0 ? games : likely_games, ply, index});
    };
    for (const LineGraph::Index start : starts) offer(start, 0, 1);
    while (!waiting.empty()) {
      const Candidate next = waiting.top();
      waiting.pop();
      const LineGraph::Node& node = lines_.nodes()[next.index];
      const Position position = unpack(node.position);
      if (!tree_ || !tree_->find(position)) {
        if (next.ply == 0) {
          plan.roots.push_back(position);
        } else if (is_final(position)) {
          continue;
        } else {
          plan.missing.push_back(node.position);
        }
      }
      if (node.ends_line) plan.ends.push_back(position);
      for (const LineGraph::Edge& edge : node.edges) {
        offer(edge.child, next.ply + 1, next.games * node.share_of(edge));
      }
    }
    return plan;
  }

  const LineGraph& lines_;
  bool chess960_;
  std::optional<TreeView> tree_;
  const Tablebases* tables_ = nullptr;
  std::vector<bool> is_met_;
};

}  // namespace

LinePlan plan_lines(const LineGraph& lines, const TreeDirectory& directory,
                    const Manifest& manifest) {
  return LinePlanner{lines, directory, manifest}.plan();
}

}  // namespace banyan
