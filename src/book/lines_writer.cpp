#include <fmt/format.h>

#include <algorithm>

#include "banyan/base/error.hpp"
#include "banyan/base/units.hpp"
#include "banyan/chess/notation.hpp"
#include "scratch_files.hpp"
#include "text_writers.hpp"

namespace banyan {
namespace {

/// Each position continues from the first of the shortest lines to it, so each move is written
/// once.
class LinesWriter : public BookWriter {
 public:
  LinesWriter(const Path& path, BookFormat format, Weighting weighting, std::uint64_t memory_bytes)
      : path_{path},
        draft_{path},
        format_{format},
        weighting_{weighting},
        memory_bytes_{memory_bytes} {}

  void add(std::span<const Entry> entries) override {
    BookNode node = node_of(entries);
    weigh(node, weighting_);
    nodes_.push_back({entries[0].key, entries[0].place, edges_.size(), node.moves.size()});
    for (const BookMove& move : node.moves) {
      edges_.push_back({move.move, move.nag, *move.weight, move.games()});
      const bool is_marked = format_ == BookFormat::kPgn && move.is_mistake();
      unmarked_ += move.weight == 0U && !is_marked ? 1 : 0;
    }
    if (nodes_.capacity() * sizeof(Node) + edges_.capacity() * sizeof(Edge) > memory_bytes_) {
      throw bad_input(
          fmt::format("{}: lines are put together in memory, and more than {} positions do not fit",
                      path_.string(), with_commas(nodes_.size() - 1)),
          "Keep fewer moves, choose another format, or raise --memory of `book make`.");
    }
  }

  std::uint64_t finish(Notes& notes) override {
    link();
    if (Node* start = find(BookPosition{})) write_from(*start);
    for (const bool cycles_too : {false, true}) {
      for (Node& node : nodes_) {
        if (!node.is_taken && (cycles_too || !node.has_parent)) write_from(node);
      }
    }
    draft_.close();
    draft_.publish();
    if (!edges_.empty()) {
      notes.emplace_back(format_ == BookFormat::kPgn
                             ? "PGN holds moves alone, with their weights and games as comments."
                             : "Lines of text hold moves alone, the heaviest first.");
    }
    note_count(notes, "Moves that the book never plays, but that read back as playable", unmarked_);
    return edges_.size();
  }

 private:
  static constexpr std::size_t kMostMovesInOneGame = 100'000;

  struct Node {
    BookKey key;
    PackedPlace place;
    std::size_t first_edge, edge_count;
    std::size_t moves_below = 0;
    bool has_parent = false, is_taken = false;
  };
  struct Edge {
    Move move;
    std::uint8_t nag;
    std::uint64_t weight, games;
    Node* child = nullptr;
    bool transposes = false;  ///< The child continues elsewhere.
  };

  std::span<Edge> edges_of(const Node& node) {
    return std::span{edges_}.subspan(node.first_edge, node.edge_count);
  }

  Node* find(const BookPosition& place) {
    for (Node& node : std::ranges::equal_range(nodes_, polyglot_key(place), {}, &Node::key)) {
      if (node.place.position == pack(place.position)) return &node;
    }
    return nullptr;
  }

  void link() {
    for (const Node& node : nodes_) {
      const BookPosition place = node.place.unpacked();
      for (Edge& edge : edges_of(node)) {
        edge.child = find(place.after(edge.move));
        if (edge.child != nullptr) edge.child->has_parent = true;
      }
    }
  }

  void write_from(Node& root) {
    std::vector<Node*> reached{&root};
    root.is_taken = true;
    for (std::size_t i = 0; i < reached.size(); ++i) {
      for (Edge& edge : edges_of(*reached[i])) {
        if (edge.child == nullptr) continue;
        edge.transposes = std::exchange(edge.child->is_taken, true);
        if (edge.transposes) edge.child = nullptr;
        if (edge.child != nullptr) reached.push_back(edge.child);
      }
    }
    std::ranges::reverse(reached);
    for (Node* node : reached) {
      for (const Edge& edge : edges_of(*node)) {
        node->moves_below += 1 + (edge.child != nullptr ? edge.child->moves_below : 0);
      }
    }
    root_ = root.place.unpacked();
    write_below(&root);
  }

  /// Writes `line_` and what follows it, in several pieces if it is too much for one.
  void write_below(const Node* node) {
    const std::size_t most = format_ == BookFormat::kPgn ? kMostMovesInOneGame : 0;
    if (node == nullptr || node->moves_below <= most) {
      draft_.append(format_ == BookFormat::kPgn ? game_text(node) : row_text());
      return;
    }
    for (const Edge& edge : edges_of(*node)) {
      line_.push_back(&edge);
      write_below(edge.child);
      line_.pop_back();
    }
  }

  [[nodiscard]] std::string row_text() const {
    std::vector<Move> moves(line_.size());
    std::ranges::transform(line_, moves.begin(), &Edge::move);
    const std::string start =
        root_ == BookPosition{} ? "" : "fen " + root_.fen() + (moves.empty() ? "" : " moves ");
    return start + line_to_san(root_.position, moves) + '\n';
  }

  std::string game_text(const Node* node) {
    Game game{.start = root_.position};
    game.tags.add("Event", "Opening book");
    int last = kGameStart;
    for (const Edge* edge : line_) last = add_move(game, last, *edge);
    add_moves(game, last, node);
    return to_pgn(game);
  }

  void add_moves(Game& game, int parent, const Node* node) {
    if (node == nullptr) return;
    for (const Edge& edge : edges_of(*node))
      add_moves(game, add_move(game, parent, edge), edge.child);
  }

  static int add_move(Game& game, int parent, const Edge& edge) {
    const int index = game.add(parent, edge.move);
    game.moves[index].add_nag(edge.nag);
    std::string& comment = game.moves[index].comment;
    if (edge.weight != 1 || edge.games > 1) comment = fmt::format("weight {}", edge.weight);
    if (edge.games > 1) comment += fmt::format(", {} games", edge.games);
    if (edge.transposes) comment += comment.empty() ? "transposes" : ", transposes";
    return index;
  }

  Path path_;
  Draft draft_;
  BookFormat format_;
  Weighting weighting_;
  std::uint64_t memory_bytes_;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  BookPosition root_;
  std::vector<const Edge*> line_;
  std::uint64_t unmarked_ = 0;
};

}  // namespace

std::unique_ptr<BookWriter> lines_writer(const Path& path, BookFormat format, Weighting weighting,
                                         std::uint64_t memory_bytes) {
  return std::make_unique<LinesWriter>(path, format, weighting, memory_bytes);
}

}  // namespace banyan
