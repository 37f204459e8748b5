#include "banyan/upkeep/regions.hpp"

#include <bit>
#include <boost/pending/disjoint_sets.hpp>
#include <tuple>
#include <utility>

#include "banyan/upkeep/draw_graph.hpp"

namespace banyan {
namespace {

/// Names a region after one of its draws.
///
///   bits 0-15 the rank that holds that draw, 16-47 its number there
using RegionName = std::uint64_t;

/// For each draw, its region. Each rank joins what it can alone, and then the lowest name spreads
/// along the moves between ranks.
std::vector<RegionName> name_regions(const Comm& comm, const DrawGraph& graph) {
  using Edge = DrawGraph::Edge;
  const auto draws = static_cast<std::uint32_t>(graph.draws.size());
  boost::disjoint_sets_with_storage<> pieces{draws};
  std::vector<Edge> crossings;
  exchange_in_batches<Edge>(
      comm, graph.edges,
      [&](const Edge& edge, Mail<Edge>& mail) {
        if (edge.rank == comm.rank()) return pieces.union_set(edge.here, edge.there);
        crossings.push_back(edge);
        mail.post(edge.rank, {edge.there, edge.here, comm.rank()});
      },
      [&](auto inbox) { crossings.insert(crossings.end(), inbox.begin(), inbox.end()); });
  for (Edge& edge : crossings) edge.here = pieces.find_set(edge.here);

  std::vector<RegionName> names(draws);
  for (std::uint32_t i = 0; i < draws; ++i) names[i] = RegionName{i} << 16 | comm.rank();
  struct Offer {
    RegionName name;
    std::uint32_t draw;
  };
  std::vector<bool> renamed(draws, true);
  for (bool more = true; comm.any(more);) {
    const std::vector<bool> to_tell = std::exchange(renamed, std::vector<bool>(draws));
    more = false;
    exchange_in_batches<Offer>(
        comm, crossings,
        [&](const Edge& edge, Mail<Offer>& mail) {
          if (to_tell[edge.here]) mail.post(edge.rank, {names[edge.here], edge.there});
        },
        [&](auto offers) {
          for (const Offer& offer : offers) {
            const std::uint32_t piece = pieces.find_set(offer.draw);
            if (offer.name >= names[piece]) continue;
            names[piece] = offer.name;
            renamed[piece] = more = true;
          }
        });
  }
  for (std::uint32_t i = 0; i < draws; ++i) names[i] = names[pieces.find_set(i)];
  return names;
}

/// The part of a class that lies in one region.
struct RegionShare : DrawClass {
  RegionName region;
};

void merge_alike(std::vector<RegionShare>& shares) {
  const auto identity = [](const RegionShare& share) { return std::tie(share.region, share.key); };
  std::ranges::sort(shares, {}, identity);
  std::size_t kept = 0;
  for (const RegionShare& share : shares) {
    if (kept == 0 || identity(shares[kept - 1]) != identity(share)) {
      shares[kept++] = share;
      continue;
    }
    shares[kept - 1].regions += share.regions;
    shares[kept - 1].positions += share.positions;
    shares[kept - 1].proven += share.proven;
  }
  shares.resize(kept);
}

/// Collective. Adds up like shares, on the rank in their region's name.
std::vector<RegionShare> bring_together(const Comm& comm, std::vector<RegionShare> shares) {
  merge_alike(shares);
  std::vector<RegionShare> here;
  exchange_in_batches<RegionShare>(
      comm, shares,
      [](const RegionShare& share, auto& mail) {
        mail.post(static_cast<Rank>(share.region), share);
      },
      [&](auto inbox) { here.insert(here.end(), inbox.begin(), inbox.end()); });
  merge_alike(here);
  return here;
}

/// Collective. Counts each share as one region, and gives the classes to the leader.
std::vector<DrawClass> classes_of(const Comm& comm, std::vector<RegionShare> shares) {
  for (RegionShare& share : shares) {
    share.regions = 1;
    share.region = 0;
  }
  shares = bring_together(comm, std::move(shares));
  return {shares.begin(), shares.end()};
}

}  // namespace

DrawRegions measure_regions(const Comm& comm, const TreeView& share) {
  const DrawGraph graph = find_draws(comm, share);
  const std::vector<RegionName> names = name_regions(comm, graph);
  const auto shares_by = [&](auto key) {
    std::vector<RegionShare> shares;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const DrawGraph::Draw& draw = graph.draws[i];
      if (draw.distance == DrawGraph::kNone) continue;
      shares.push_back({{std::invoke(key, draw), 0, 1, draw.proven}, names[i]});
    }
    return bring_together(comm, std::move(shares));
  };

  DrawRegions result;
  std::vector<RegionShare> whole = shares_by([](const DrawGraph::Draw&) { return 0U; });
  for (RegionShare& region : whole) {
    result.largest = std::max(result.largest, region.positions);
    region.key = std::bit_floor(region.positions);
  }
  result.largest = comm.max(result.largest);
  result.by_size = classes_of(comm, std::move(whole));
  result.by_distance = classes_of(comm, shares_by(&DrawGraph::Draw::distance));
  result.by_material = classes_of(comm, shares_by(&DrawGraph::Draw::material));
  for (const DrawClass& size : result.by_size) {
    result.regions += size.regions;
    result.positions += size.positions;
    result.proven += size.proven;
    if (size.key == 1) result.isolated = size.regions;
  }
  return result;
}

}  // namespace banyan
