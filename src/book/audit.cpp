#include "banyan/book/audit.hpp"

#include <algorithm>

namespace banyan {
namespace {

/// How the book gets to a position.
struct Arrival {
  double frequency = 0;
  double likeliest = -1;  ///< The part of that which comes by `move` from `parent`.
  LineGraph::Index parent = 0;
  Move move{};  ///< None where a line starts.
  bool is_settled = false;
};

/// Parents before children, except where a move closes a cycle.
std::vector<LineGraph::Index> parents_first(const LineGraph& book) {
  std::vector<LineGraph::Index> order;
  std::vector<bool> is_seen(book.nodes().size());
  std::vector<std::pair<LineGraph::Index, std::size_t>> path;
  const auto enter = [&](LineGraph::Index index) {
    if (!is_seen[index]) path.emplace_back(index, 0);
    is_seen[index] = true;
  };
  for (const LineGraph::Index start : book.starts()) {
    for (enter(start); !path.empty();) {
      const auto& edges = book.nodes()[path.back().first].edges;
      if (path.back().second < edges.size()) {
        enter(edges[path.back().second++].child);
      } else {
        order.push_back(path.back().first);
        path.pop_back();
      }
    }
  }
  std::ranges::reverse(order);
  return order;
}

/// If both sides choose by the book's weights, and stop at a repetition.
std::vector<Arrival> arrivals_in(const LineGraph& book) {
  std::vector<Arrival> arrivals(book.nodes().size());
  double starts = 0;
  for (const LineGraph::Index index : parents_first(book)) {
    Arrival& here = arrivals[index];
    here.is_settled = true;
    if (here.move == Move{}) {
      here.frequency = 1;
      ++starts;
    }
    const LineGraph::Node& node = book.nodes()[index];
    for (const LineGraph::Edge& edge : node.edges) {
      Arrival& next = arrivals[edge.child];
      if (next.is_settled) continue;
      const double flow = here.frequency * node.share_of(edge);
      next.frequency += flow;
      if (flow > next.likeliest) next = {next.frequency, flow, index, edge.move};
    }
  }
  for (Arrival& arrival : arrivals) arrival.frequency /= starts;
  return arrivals;
}

/// The positions that the book reaches through a final leaf of the tree.
std::vector<bool> decided_positions(const LineGraph& book, const TreeView& tree) {
  std::vector<LineGraph::Index> open;
  for (const LineGraph::Node& node : book.nodes()) {
    const auto analysis = node.edges.empty() ? std::nullopt : analyse(tree, unpack(node.position));
    if (!analysis) continue;
    for (const LineGraph::Edge& edge : node.edges) {
      if (is_final(analysis->of(edge.move))) open.push_back(edge.child);
    }
  }
  std::vector<bool> is_decided(book.nodes().size());
  while (!open.empty()) {
    const LineGraph::Index index = open.back();
    open.pop_back();
    if (is_decided[index]) continue;
    is_decided[index] = true;
    for (const LineGraph::Edge& edge : book.nodes()[index].edges) open.push_back(edge.child);
  }
  return is_decided;
}

}  // namespace

Audit audit_book(const LineGraph& book, const TreeView& tree, int margin,
                 std::optional<Color> side) {
  const std::vector<Arrival> arrivals = arrivals_in(book);
  const auto finding = [&](LineGraph::Index index, const Analysis& analysis, const ScoredMove& move,
                           double share) {
    Finding found{.position = analysis.position,
                  .frequency = arrivals[index].frequency * share,
                  .move = move,
                  .best = analysis.best(),
                  .sequel = best_line(tree, analysis.position.after(move.move), kPliesOfProof)};
    for (; arrivals[index].move != Move{}; index = arrivals[index].parent) {
      found.line.push_back(arrivals[index].move);
    }
    std::ranges::reverse(found.line);
    found.start = unpack(book.nodes()[index].position);
    return found;
  };

  const std::vector<bool> is_decided = decided_positions(book, tree);
  Audit audit;
  for (LineGraph::Index index = 0; index < book.nodes().size(); ++index) {
    const LineGraph::Node& node = book.nodes()[index];
    const auto moves = std::ranges::count(node.edges, false, &LineGraph::Edge::is_bridge);
    if (moves == 0 || side == ~side_to_move(node.position)) continue;
    ++audit.positions;
    audit.moves += moves;
    const auto analysis = analyse(tree, unpack(node.position));
    if (!analysis && is_decided[index]) {
      audit.decided_moves += moves;
      continue;
    }
    if (!analysis) {
      ++audit.uncovered_positions;
      audit.uncovered_moves += moves;
      continue;
    }
    bool has_best = false;
    for (const LineGraph::Edge& edge : node.edges) {
      if (edge.is_bridge || edge.weight == 0) continue;
      const ScoredMove& move = analysis->of(edge.move);
      has_best |= analysis->loss(move) == 0;
      if (analysis->loss(move) <= margin) continue;
      audit.refuted.push_back(finding(index, *analysis, move, node.share_of(edge)));
    }
    if (!has_best) audit.missing.push_back(finding(index, *analysis, analysis->best(), 1));
  }
  for (auto* findings : {&audit.refuted, &audit.missing}) {
    std::ranges::stable_sort(*findings, std::greater{}, &Finding::frequency);
  }
  return audit;
}

}  // namespace banyan
