#include "banyan/grow/link.hpp"

#include <algorithm>

#include "banyan/base/prefetch.hpp"
#include "banyan/chess/material.hpp"
#include "banyan/chess/movegen.hpp"
#include "banyan/chess/packed_key.hpp"
#include "banyan/chess/unmoves.hpp"

namespace banyan {

void Joiner::join() {
  Shard& shard = tree_.shard;
  offered_ = 0;
  offers_.deliver();
  for_each_ahead(
      offers_.inbox(),
      [&](const Offer& offer) {
        prefetch(&shard.node(offer.parent));
        prefetch(&shard.block(offer.parent).first_leaf);
      },
      [&](const Offer& offer) {
        prefetch_all(shard.leaves(shard.block(offer.parent)));
        prefetch_all(shard.links(shard.node(offer.parent)));
      },
      [&](const Offer& offer) { accept(offer); });

  adoptions_.deliver();
  for_each_ahead(
      adoptions_.inbox(), [&](const Adoption& adoption) { prefetch(&shard.node(adoption.child)); },
      [&](const Adoption& adoption) { prefetch_all(shard.parents(shard.node(adoption.child))); },
      [&](const Adoption& adoption) {
        shard.add_parent(adoption.child, adoption.parent);
        const Node& child = shard.node(adoption.child);
        tree_.tally.add_links(child.side, child.value.score(), 1);
      });
}

void Joiner::accept(const Offer& offer) {
  Shard& shard = tree_.shard;
  const auto leaf = shard.leaves(shard.block(offer.parent)).subspan(offer.link.move, 1);
  if (leaf.front().is_expanded()) return;
  tree_.tally.add_leaves(~shard.node(offer.parent).side, leaf, -1);
  const std::uint8_t slot = shard.add_link(offer.parent, offer.link);
  tree_.doubt_value(offer.parent);
  tree_.doubt_cost(offer.parent);
  adoptions_.post(tree_.owner(offer.link.partition),
                  {offer.link.child, {offer.parent, tree_.comm.rank(), slot}});
}

Linker::Linker(LiveTree& tree, bool chess960)
    : tree_{tree}, chess960_{chess960}, probes_{tree.comm}, matches_{tree.comm}, joiner_{tree} {}

void Linker::link(BlockIndex first_new) {
  const Stopwatch timing{tree_.phase_times[Effort::kLink]};
  // Slices keep the mail in the cache, and its copies at each hop within the memory budget's slack.
  const BlockIndex slice = std::min(256 * tree_.comm.size(), 1024);
  const BlockIndex end = tree_.shard.size();
  note_material(material_noted_, first_new);
  BlockIndex next = first_new;
  for (bool more = true; more;) {
    const BlockIndex first_asker = next;
    askers_.clear();
    for (; askers_.size() < slice && next < end; ++next) post_probes(next);
    more = probes_.deliver_with_max(next < end ? 1 : 0) != 0;
    answer_probes(first_new);
    // Offers are few beside probes, so those of several slices share their two exchanges.
    const bool has_many = matches_.deliver_with_max(joiner_.offered() >= 8 * slice ? 1 : 0) != 0;
    for (const Match& match : matches_.inbox()) verify(match, first_asker);
    if (has_many || !more) joiner_.join();
  }
  material_noted_ = end;
}

void Linker::note_material(BlockIndex first, BlockIndex end) {
  for (BlockIndex block = first; block < end; ++block) {
    material_.insert(material_of_packed(tree_.shard.block(block).position));
  }
  material_.unite(tree_.comm);
}

void Linker::post_probes(BlockIndex block) {
  const Key key = tree_.shard.block(block).key;
  const auto asker = static_cast<std::uint32_t>(askers_.size());
  const auto& [position, moves] = askers_.emplace_back(unpack(tree_.shard.block(block).position));
  const Rank rank = tree_.comm.rank();
  for (std::size_t move = 0; move < moves.size(); ++move) {
    const Key child = key_after(position, key, moves[move]);
    probes_.post(tree_.owner(child), {child, asker, rank, static_cast<std::uint8_t>(move)});
  }

  const std::uint64_t signature = material_signature(position);
  material_.insert(signature);
  PieceTypeSet uncapturable = 0;
  for (const PieceType type : {kPawn, kKnight, kBishop, kRook, kQueen}) {
    if (material_.may_hold(signature + material_unit(position.side_to_move(), type))) {
      uncapturable |= type_bit(type);
    }
  }
  for_each_parent_key(
      position, key, uncapturable,
      [&](Key parent) { probes_.post(tree_.owner(parent), {parent, asker, rank, kUnmove}); },
      chess960_);
}

void Linker::answer_probes(BlockIndex first_new) {
  const Shard& shard = tree_.shard;
  const KeyIndex& index = shard.index();
  const std::span<Probe> probes = probes_.inbox();
  std::size_t likely = 0;
  for_each_ahead(
      probes, [&](const Probe& probe) { index.prefetch_filter(probe.key); },
      [&](Probe probe) {
        probes[likely] = probe;
        likely += index.may_hold(probe.key) ? 1 : 0;
      });

  struct Hit {
    const Probe* probe;
    BlockIndex block;
  };
  std::vector<Hit> hits;
  hits.reserve(likely);
  for_each_ahead(
      probes.first(likely), [&](const Probe& probe) { index.prefetch_slot(probe.key); },
      [&](const Probe& probe) {
        index.for_each_candidate(probe.key, [&](BlockIndex block) {
          // A new parent finds its children by itself.
          if (probe.move != kUnmove || block < first_new) hits.push_back({&probe, block});
        });
      });

  for_each_ahead(
      hits,
      [&](const Hit& hit) {
        prefetch_all(std::span{&shard.block(hit.block), 1});
        prefetch(&shard.node(hit.block));
      },
      [&](const Hit& hit) {
        const Block& block = shard.block(hit.block);
        if (block.key != hit.probe->key) return;
        matches_.post(hit.probe->rank, {block.position, shard.link_to(hit.block, hit.probe->move),
                                        hit.probe->asker});
      });
}

void Linker::verify(const Match& match, BlockIndex first_asker) {
  const auto& [position, moves] = askers_[match.asker];
  const BlockIndex asker = first_asker + match.asker;
  if (match.link.move != kUnmove) {
    if (pack(position.after(moves[match.link.move])) != match.position) return;
    joiner_.offer(tree_.comm.rank(), asker, match.link);
  } else if (const auto move = index_of_move_to(unpack(match.position), position)) {
    joiner_.offer(tree_.owner(match.link.partition), match.link.child,
                  tree_.shard.link_to(asker, *move));
  }
}

}  // namespace banyan
