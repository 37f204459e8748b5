#pragma once

#include <array>

#include "banyan/chess/movegen.hpp"
#include "banyan/cluster/mail.hpp"
#include "banyan/grow/live_tree.hpp"

namespace banyan {

/// Turns leaves into links, and tells the children about their new parents.
class Joiner {
 public:
  explicit Joiner(LiveTree& tree) : tree_{tree}, offers_{tree.comm}, adoptions_{tree.comm} {}

  /// Asks that `link`, to a child on any rank, replace a leaf of `parent`. Repeats are ignored.
  void offer(Rank rank, BlockIndex parent, const Link& link) {
    offers_.post(rank, {parent, link});
    ++offered_;
  }
  /// By this rank, since the last `join`.
  [[nodiscard]] std::size_t offered() const { return offered_; }
  /// Collective. Carries out the offers, and leaves the parents in doubt.
  void join();

 private:
  struct Offer {
    BlockIndex parent;
    Link link;
  };
  struct Adoption {
    BlockIndex child;
    Parent parent;
  };

  void accept(const Offer& offer);

  LiveTree& tree_;
  std::size_t offered_ = 0;
  Mail<Offer> offers_;
  Mail<Adoption> adoptions_;
};

/// Finds the links of new blocks, in both directions: to the children that are already expanded,
/// and from the leaves elsewhere that stand for them.
class Linker {
 public:
  Linker(LiveTree& tree, bool chess960);

  /// Collective. Links this rank's blocks from `first_new` on.
  void link(BlockIndex first_new);

 private:
  static constexpr std::uint8_t kUnmove = 255;

  /// A new block, unpacked for as long as its probes are out.
  struct Asker {
    explicit Asker(const Position& unpacked) : position{unpacked}, moves{legal_moves(unpacked)} {}
    Position position;
    MoveList moves;
  };
  /// Asks an owner for its blocks with this key.
  struct Probe {
    Key key;
    std::uint32_t asker;
    Rank rank;
    std::uint8_t move;  ///< The asker's move that leads there, or kUnmove.
  };
  /// A block with the key. Only the rules can say whether a move really joins the two.
  struct Match {
    PackedPosition position;
    Link link;  ///< To the block that was found, by the probe's move.
    std::uint32_t asker;
  };

  /// A hashed set of the material of every block. It spares most of the un-captures.
  class MaterialSet {
   public:
    void insert(std::uint64_t signature) { words_[bit(signature) / 64] |= mask(signature); }
    [[nodiscard]] bool may_hold(std::uint64_t signature) const {
      return (words_[bit(signature) / 64] & mask(signature)) != 0;
    }
    void unite(const Comm& comm) { comm.or_each(words_); }

   private:
    static unsigned bit(std::uint64_t signature) { return signature * 0x9e37'79b9'7f4a'7c15 >> 48; }
    static std::uint64_t mask(std::uint64_t signature) { return 1ULL << bit(signature) % 64; }
    std::array<std::uint64_t, 1024> words_{};
  };

  void note_material(BlockIndex first, BlockIndex end);
  void post_probes(BlockIndex block);
  void answer_probes(BlockIndex first_new);
  void verify(const Match& match, BlockIndex first_asker);

  LiveTree& tree_;
  bool chess960_;
  MaterialSet material_;
  BlockIndex material_noted_ = 0;
  std::vector<Asker> askers_;
  Mail<Probe> probes_;
  Mail<Match> matches_;
  Joiner joiner_;
};

}  // namespace banyan
