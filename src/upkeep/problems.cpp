#include "banyan/upkeep/problems.hpp"

#include "banyan/chess/fen.hpp"

namespace banyan {

void Problems::add(Problem problem) {
  if (count_++ < kListed) listed_.push_back(std::move(problem));
}

void Problems::add(const TreeView& view, Partition partition, const BlockEntry* block,
                   std::string cause) {
  const auto position =
      block != nullptr && count_ < kListed ? unpack_checked(block->position) : std::nullopt;
  add({view.file_of(partition).path(), partition,
       position ? to_fen(*position, view.manifest().settings.chess960) : "", std::move(cause)});
}

void Problems::gather(const Comm& comm) {
  std::vector<Problem> all;
  for (std::size_t sent = 0; all.size() < kListed;) {
    const std::uint64_t sender = comm.min(sent < listed_.size() ? comm.rank() : Comm::kMaxRanks);
    if (sender == Comm::kMaxRanks) break;
    Problem& problem = all.emplace_back(sender == comm.rank() ? listed_[sent++] : Problem{});
    comm.broadcast(problem.partition, sender);
    for (std::string* text : {&problem.file, &problem.fen, &problem.cause}) {
      comm.broadcast(*text, sender);
    }
  }
  listed_ = std::move(all);
  count_ = comm.sum(count_);
}

}  // namespace banyan
