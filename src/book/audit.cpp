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

/// Marks the `open` positions, and all that the book reaches from them.
std::vector<bool> reached_from(const LineGraph& book, std::vector<LineGraph::Index> open) {
  std::vector<bool> is_reached(book.nodes().size());
  while (!open.empty()) {
    const LineGraph::Index index = open.back();
    open.pop_back();
    if (is_reached[index]) continue;
    is_reached[index] = true;
    for (const LineGraph::Edge& edge : book.nodes()[index].edges) open.push_back(edge.child);
  }
  return is_reached;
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

  Audit audit;
  std::vector<LineGraph::Index> final_leaves;
  std::vector<std::pair<LineGraph::Index, std::uint64_t>> unjudged;  // With their counts of moves.
  for (LineGraph::Index index = 0; index < book.nodes().size(); ++index) {
    const LineGraph::Node& node = book.nodes()[index];
    if (node.edges.empty()) continue;
    const auto analysis = analyse(tree, unpack(node.position));
    for (const LineGraph::Edge& edge : node.edges) {
      if (analysis && is_final(analysis->of(edge.move))) final_leaves.push_back(edge.child);
    }
    const auto moves = std::ranges::count(node.edges, false, &LineGraph::Edge::is_bridge);
    if (moves == 0 || side == ~side_to_move(node.position)) continue;
    ++audit.positions;
    audit.moves += moves;
    if (!analysis) {
      unjudged.emplace_back(index, moves);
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
  const std::vector<bool> is_decided = reached_from(book, std::move(final_leaves));
  for (const auto& [index, moves] : unjudged) {
    if (is_decided[index]) {
      audit.decided_moves += moves;
    } else {
      ++audit.uncovered_positions;
      audit.uncovered_moves += moves;
    }
  }
  for (auto* findings : {&audit.refuted, &audit.missing}) {
    std::ranges::stable_sort(*findings, std::greater{}, &Finding::frequency);
  }
  return audit;
}

}  // namespace banyan
