#include "banyan/grow/scorer.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <map>
#include <numeric>

#include "banyan/base/cores.hpp"
#include "banyan/cluster/mail.hpp"
#include "banyan/grow/journal.hpp"
#include "banyan/grow/opened_tree.hpp"

namespace banyan {
namespace {

class OwnScorer final : public Scorer {
 public:
  OwnScorer(const Comm& comm, std::unique_ptr<Evaluator> evaluator)
      : comm_{comm}, evaluator_{std::move(evaluator)} {}

  bool score(Batch& batch, const Interrupted& interrupted) override {
    return evaluate(comm_, batch, *evaluator_, interrupted);
  }

 private:
  const Comm& comm_;
  std::unique_ptr<Evaluator> evaluator_;
};

/// While the workers search, the ranks sleep and meet at short intervals, since waiting inside MPI
/// would take a core from an engine. At each meeting they even out their queues, send finished
/// searches to their owners and to the leader's journal, and agree on whether to go on.
class SharingScorer final : public Scorer {
 public:
  SharingScorer(const Comm& comm, const GrowRequest& request, const Manifest& manifest, int workers)
      : comm_{comm}, journal_{TreeDirectory{request.tree}.journal(), manifest}, results_{comm} {
    comm.together([&] {
      workers_.emplace(workers, manifest.scoring, manifest.settings.chess960,
                       request.engine_timeout, [&] { return is_asked_to_stop(request); });
    });
    comm.on_leader([&] {
      for (const Searched& searched : journal_.recover()) results_.post(owner(searched), searched);
    });
    results_.deliver();
    for (const Searched& searched : results_.inbox()) keep(searched);
  }

  bool score(Batch& batch, const Interrupted& interrupted) override {
    std::vector<Bud> wanted = batch.buds;
    recalled_ += std::erase_if(wanted, [&](const Bud& bud) { return known_.contains(bud); });
    workers_->give(wanted);
    while (true) {
      const Census census = take_census();
      if (census.has_failed) give_up();
      share_out(census.loads);
      share_results();
      if (std::ranges::max(census.loads) == 0) break;
      if (interrupted()) {
        give_up();
        return false;
      }
      workers_->wait(pause(census), comm_.size() == 1);
    }
    for (const Bud& bud : batch.buds) {
      const std::vector<Leaf> leaves = std::move(known_.extract(bud).mapped());
      batch.scored.push_back(
          {static_cast<std::uint8_t>(leaves.size()), unpack(bud.position).side_to_move()});
      batch.leaves.insert(batch.leaves.end(), leaves.begin(), leaves.end());
    }
    return true;
  }

  void note_checkpoint() override {
    for (const auto& [bud, leaves] : known_) {
      Searched searched{bud, static_cast<std::uint8_t>(leaves.size())};
      std::ranges::copy(leaves, searched.storage.begin());
      results_.post(0, searched);
    }
    results_.deliver();
    comm_.on_leader([&] { journal_.replace(results_.inbox()); });
  }

  [[nodiscard]] ScorerWork work() const override {
    ScorerWork work = workers_->work();
    work.recalled = recalled_;
    return work;
  }

 private:
  /// The same on every rank.
  struct Census {
    std::vector<std::uint64_t> loads;
    Seconds search;  ///< The mean so far.
    bool has_failed;
  };

  [[nodiscard]] Rank owner(const Searched& searched) const {
    return owner_of(partition_of(searched.bud.key), comm_.size());
  }
  void keep(const Searched& searched) {
    known_[searched.bud].assign(searched.leaves().begin(), searched.leaves().end());
  }

  [[nodiscard]] Census take_census() const {
    const ScorerWork work = workers_->work();
    std::vector<std::uint64_t> numbers(comm_.size());
    numbers[comm_.rank()] = workers_->load();
    numbers.insert(numbers.end(), {static_cast<std::uint64_t>(work.busy.count() * 1e6),
                                   work.searched, std::uint64_t{workers_->has_failed()}});
    comm_.sum_each(numbers);
    const auto sums = std::span{numbers}.last<3>();
    return {.loads = {numbers.begin(), numbers.begin() + comm_.size()},
            .search = Seconds{sums[1] == 0 ? 0.02
                                           : 1e-6 * static_cast<double>(sums[0]) /
                                                 static_cast<double>(sums[1])},
            .has_failed = sums[2] > 0};
  }

  /// Short enough that no queue runs dry unnoticed.
  [[nodiscard]] Seconds pause(const Census& census) const {
    constexpr Seconds kLongest{0.1};
    if (comm_.size() == 1) return kLongest;
    const std::uint64_t each = std::reduce(census.loads.begin(), census.loads.end()) /
                               comm_.size() / workers_->work().workers;
    const double searches = each < 2 ? 0.1 : static_cast<double>(each - 1) / 2;
    return std::clamp(census.search * searches, Seconds{0.0005}, kLongest);
  }

  /// Every rank works out the same plan, and carries out its own part.
  void share_out(std::vector<std::uint64_t> loads) {
    const std::uint64_t total = std::reduce(loads.begin(), loads.end());
    Mail<Bud> mail{comm_};
    bool has_plan = false;
    // First no rank is left above the mean rounded up, then none below it rounded down.
    for (const std::uint64_t level :
         {(total + loads.size() - 1) / loads.size(), total / loads.size()}) {
      for (std::size_t from = 0, to = 0; from < loads.size() && to < loads.size();) {
        if (loads[from] <= level) {
          ++from;
        } else if (loads[to] >= level) {
          ++to;
        } else {
          const std::uint64_t count = std::min(loads[from] - level, level - loads[to]);
          loads[from] -= count;
          loads[to] += count;
          has_plan = true;
          if (from != comm_.rank()) continue;
          for (const Bud& bud : workers_->take_back(count)) mail.post(to, bud);
        }
      }
    }
    if (has_plan && mail.deliver()) workers_->give(mail.inbox());
  }

  void share_results() {
    for (const Searched& searched : workers_->collect()) {
      results_.post(0, searched);
      if (owner(searched) != 0) results_.post(owner(searched), searched);
    }
    results_.deliver();
    for (const Searched& searched : results_.inbox()) {
      if (owner(searched) == comm_.rank()) keep(searched);
    }
    comm_.on_leader([&] { journal_.append(results_.inbox()); });
  }

  /// Saves what is finished, and throws if a worker has failed.
  void give_up() {
    workers_->abandon();
    share_results();
    comm_.together([&] { workers_->check(); });
  }

  const Comm& comm_;
  Journal journal_;  ///< Used by the leader alone.
  Mail<Searched> results_;
  std::optional<Workers> workers_;
  std::map<Bud, std::vector<Leaf>> known_;  ///< This rank's searches that are in no batch yet.
  std::uint64_t recalled_ = 0;
};

int workers_for(const Comm& comm, const GrowRequest& request, const Scoring& scoring) {
  if (request.engines) return static_cast<int>(*request.engines);
  if (comm.size() > 1) return 1;
  int threads = 1;
  for (const EngineOption& option : scoring.options) {
    if (boost::iequals(option.name, "Threads")) threads = std::max(1, std::stoi(option.value));
  }
  return std::max(1, usable_cores() / threads);
}

}  // namespace

ScorerWork ScorerWork::total(const Comm& comm) const {
  std::array sums{workers, searched, recalled, static_cast<std::uint64_t>(busy.count() * 1e6)};
  comm.sum_each(sums);
  return {sums[0], sums[1], sums[2], Seconds{static_cast<double>(sums[3]) / 1e6}};
}

std::unique_ptr<Scorer> make_own_scorer(const Comm& comm, std::unique_ptr<Evaluator> evaluator) {
  return std::make_unique<OwnScorer>(comm, std::move(evaluator));
}

std::unique_ptr<Scorer> make_scorer(const Comm& comm, const GrowRequest& request,
                                    const Manifest& manifest) {
  const Scoring& scoring = manifest.scoring;
  if (scoring.is_slow()) {
    return std::make_unique<SharingScorer>(comm, request, manifest,
                                           workers_for(comm, request, scoring));
  }
  std::unique_ptr<Evaluator> evaluator;
  comm.together([&] { evaluator = make_evaluator(scoring, manifest.settings.chess960); });
  return make_own_scorer(comm, std::move(evaluator));
}

}  // namespace banyan
