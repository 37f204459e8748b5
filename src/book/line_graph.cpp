#include "banyan/book/line_graph.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "banyan/base/error.hpp"
#include "banyan/chess/movegen.hpp"

namespace banyan {

double LineGraph::Node::share_of(const Edge& edge) const {
  double total = 0;
  for (const Edge& other : edges) total += static_cast<double>(other.weight);
  return total > 0 ? static_cast<double>(edge.weight) / total : 0;
}

LineGraph::LineGraph(std::span<const Path> files, int plies, const Warn& warn) {
  index_of(Position::start());
  for (const Path& file : files) {
    const std::size_t starts_before = starts_.size();
    if (file == "-" || is_text(format_of(file))) {
      for_each_game(
          file, {.plies = plies, .variations = true}, [this](const Game& game) { add_game(game); },
          warn);
    } else {
      add_book(file, plies, warn);
    }
    if (starts_.size() == starts_before) {
      throw bad_input(fmt::format("{}: holds no line of chess", file.string()),
                      "Give games, lines of moves, positions, or a book that has moves.");
    }
  }
  std::ranges::sort(starts_);
  starts_.erase(std::ranges::unique(starts_).begin(), starts_.end());
}

LineGraph::Index LineGraph::index_of(const Position& position) {
  const auto [found, is_new] = indices_.try_emplace(pack(position), nodes_.size());
  if (is_new) nodes_.push_back({found->first});
  return found->second;
}

LineGraph::Edge& LineGraph::edge_of(Index parent, Move move, const Position& after) {
  const auto known = std::ranges::find(nodes_[parent].edges, move, &Edge::move);
  if (known != nodes_[parent].edges.end()) return *known;
  const Index child = index_of(after);
  return nodes_[parent].edges.emplace_back(Edge{.move = move, .child = child});
}

void LineGraph::add_game(const Game& game) {
  // By the move's index plus one. A null move ends a line: no game can follow it.
  std::vector<std::optional<Index>> reached{index_of(game.start)};
  std::vector<bool> goes_on(game.moves.size() + 1);
  starts_.push_back(*reached.front());
  for (const GameMove& move : game.moves) {
    const std::optional<Index> parent = reached[move.parent + 1];
    reached.emplace_back();
    if (!parent || move.move == Move{}) continue;
    goes_on[move.parent + 1] = true;
    Edge& edge = edge_of(*parent, move.move, move.after);
    const auto is_mistake = [](std::uint8_t nag) { return MoveFacts{.nag = nag}.is_mistake(); };
    edge.weight += std::ranges::any_of(move.nags, is_mistake) ? 0 : 1;
    edge.is_bridge = false;
    reached.back() = edge.child;
  }
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (!reached[i]) continue;
    ++nodes_[*reached[i]].games;
    nodes_[*reached[i]].ends_line |= !goes_on[i];
  }
}

void LineGraph::add_book(const Path& file, int plies, const Warn& warn) {
  std::vector<Index> listed;
  const auto add_node = [&](BookNode node) {
    const Position& position = node.place.position;
    listed.push_back(index_of(position));
    weigh(node);
    for (const BookMove& move : node.moves) {
      Edge& edge = edge_of(listed.back(), move.move, position.after(move.move));
      edge.weight += *move.weight;
      edge.is_bridge = false;
      nodes_[edge.child].games += move.games();
    }
  };
  const auto book = open_book(file);
  const Notes notes =
      plies == kAllPlies ? book->for_each_node(add_node) : book->walk(plies, add_node);
  for (const std::string& note : notes) warn(fmt::format("{}: {}", file.string(), note));
  if (listed.empty()) return;
  bridge_gaps();

  // A book does not say where its lines begin: at the start, or else where nothing leads to them.
  std::vector<bool> has_parent(nodes_.size());
  for (const Node& node : nodes_) {
    for (const Edge& edge : node.edges) has_parent[edge.child] = true;
  }
  std::ranges::sort(listed, {}, [&](Index i) { return std::pair{bool{has_parent[i]}, i}; });
  if (!nodes_.front().edges.empty()) listed.insert(listed.begin(), 0);
  std::vector<bool> is_reached(nodes_.size());
  for (const Index start : listed) {
    if (is_reached[start]) continue;
    starts_.push_back(start);
    for (std::vector<Index> open{start}; !open.empty();) {
      const Index index = open.back();
      open.pop_back();
      if (is_reached[index]) continue;
      is_reached[index] = true;
      nodes_[index].ends_line |= nodes_[index].edges.empty();
      for (const Edge& edge : nodes_[index].edges) open.push_back(edge.child);
    }
  }
}

void LineGraph::bridge_gaps() {
  std::unordered_map<PackedPosition, Index, PackedHash> stranded = indices_;
  stranded.erase(nodes_.front().position);
  for (const Node& node : nodes_) {
    for (const Edge& edge : node.edges) stranded.erase(nodes_[edge.child].position);
  }
  if (stranded.empty()) return;
  for (Node& node : nodes_) {
    const Position position = unpack(node.position);
    const std::uint64_t weight = node.edges.empty() ? 1 : 0;
    for (const Move move : legal_moves(position)) {
      const auto found = stranded.find(pack(position.after(move)));
      if (found != stranded.end()) node.edges.push_back({move, true, found->second, weight});
    }
  }
}

}  // namespace banyan
