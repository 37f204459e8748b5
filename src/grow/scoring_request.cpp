#include "banyan/grow/scoring_request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <sstream>

#include "banyan/eval/child_process.hpp"
#include "banyan/eval/make_evaluator.hpp"
#include "banyan/eval/tablebases.hpp"
#include "banyan/eval/trusted_engines.hpp"
#include "banyan/grow/workers.hpp"

namespace banyan {
namespace {

constexpr SearchLimit kDefaultEngineLimit{SearchLimit::kDepth, 16};

bool allows_switch(const ScoringRequest& request) {
  return request.switch_evaluator || request.rescore;
}

void choose_engine(Scoring& scoring, const ScoringRequest& request) {
  const std::string command = *request.engine == "builtin" ? "" : anchored_command(*request.engine);
  if (command == scoring.command) return;
  // One engine's options mean nothing to another, nor an engine's depth to the built-in search.
  if (command.empty() || allows_switch(request)) scoring.options.clear();
  if (command.empty()) scoring.limit = {};
  if (!scoring.uses_engine()) scoring.limit = kDefaultEngineLimit;
  scoring.command = command;
}

void set_engine_option(std::vector<EngineOption>& options, const EngineOption& option) {
  if (boost::iequals(option.name, "MultiPV") || boost::iequals(option.name, "UCI_Chess960")) {
    throw bad_input(fmt::format("--engine-option: Banyan sets {} itself", option.name),
                    "Use --full-moves or --chess960.");
  }
  const auto place = std::ranges::find_if(options, [&](const EngineOption& other) {
    return !boost::ilexicographical_compare(other.name, option.name);
  });
  if (place != options.end() && boost::iequals(place->name, option.name)) {
    place->value = option.value;
  } else {
    options.insert(place, option);
  }
}

void require_sense(const Scoring& scoring) {
  if (scoring.uses_engine()) {
    if (scoring.limit.amount > 0) return;
    throw bad_input("--depth is 0, which an engine takes for no limit", "Give at least 1.");
  }
  if (scoring.limit.kind != SearchLimit::kDepth || !scoring.options.empty()) {
    throw bad_input("--nodes, --movetime and --engine-option are for an engine, and none is named",
                    "Add --engine, or deepen the built-in evaluator with --depth.");
  }
}

std::string absolute_directories(const std::string& directories) {
  std::istringstream list{directories};
  std::string all;
  for (std::string one; std::getline(list, one, ':');) {
    if (one.empty()) continue;
    all.append(all.empty() ? "" : ":").append(std::filesystem::absolute(one).lexically_normal());
  }
  return all;
}

void choose_tables(TableSet& tables, const ScoringRequest& request, bool is_new) {
  const bool adds_tables = request.syzygy && tables.files.empty();
  const bool adds_wins = request.cursed_wins && !tables.cursed_wins;
  if (!is_new && (adds_tables || adds_wins)) {
    throw bad_input(fmt::format("{} was given, but the tree was created without it",
                                adds_tables ? "--syzygy" : "--cursed-wins"),
                    "A tree's final results never change. Leave it out, or start a new tree.");
  }
  if (adds_wins && !adds_tables) throw bad_input("--cursed-wins needs tables", "Add --syzygy.");
  if (request.syzygy) tables.directories = absolute_directories(*request.syzygy);
  if (adds_tables) tables.files = list_tables(tables.directories);
  if (adds_wins) tables.cursed_wins = true;
}

Scoring amended(Scoring scoring, const ScoringRequest& request, bool is_new) {
  if (request.engine) choose_engine(scoring, request);
  scoring.limit = request.limit.value_or(scoring.limit);
  scoring.full_moves = request.full_moves.value_or(scoring.full_moves);
  for (const auto& option : request.engine_options) set_engine_option(scoring.options, option);
  require_sense(scoring);
  require_trusted_engine(scoring, request.engine.has_value(), request.engine_options);
  choose_tables(scoring.tables, request, is_new);
  return scoring;
}

}  // namespace

void fill_in(ScoringRequest& request, const Scoring& stored) {
  const Scoring scoring = amended(stored, request, false);
  if (scoring.uses_engine()) request.engine = scoring.command;
  request.limit = scoring.limit;
  request.full_moves = scoring.full_moves;
  request.engine_options = scoring.options;
  if (!scoring.tables.files.empty()) request.syzygy = scoring.tables.directories;
  request.cursed_wins = scoring.tables.cursed_wins;
}

std::optional<Scoring> settle_scoring(const ScoringRequest& request,
                                      const std::optional<Manifest>& existing, bool chess960,
                                      const std::function<bool()>& is_stopped) {
  Scoring scoring = amended(existing ? existing->scoring : Scoring{}, request, !existing);
  scoring.name.clear();
  if (!scoring.uses_engine()) {
    scoring.name = make_evaluator(scoring, chess960)->name();
    return scoring;
  }
  const auto name = Workers{1, scoring, chess960, request.engine_timeout, is_stopped}.name();
  if (!name) return std::nullopt;
  trust_engine(scoring);
  scoring.name = *name;
  return scoring;
}

void adopt_scoring(Manifest& manifest, const Scoring& scoring, const ScoringRequest& request) {
  constexpr std::size_t kMostEvaluators = 256;  // A block has one byte for the number.
  const std::string description = scoring.description();
  std::vector<std::string>& evaluators = manifest.evaluators;
  if (evaluators.empty()) evaluators = {description};
  if (evaluators.back() != description) {
    if (!allows_switch(request)) {
      throw bad_input(fmt::format("the tree was scored by '{}', but this run would use '{}'",
                                  evaluators.back(), description),
                      "To change, add --rescore, which also refreshes the old estimates, or "
                      "--switch-evaluator, which keeps them.");
    }
    if (evaluators.size() == kMostEvaluators) {
      throw bad_input(
          fmt::format("the tree has had {} evaluators, which is the most", kMostEvaluators),
          "Go on with the last one, or start a new tree.");
    }
    evaluators.push_back(description);
  }
  manifest.scoring = scoring;
}

}  // namespace banyan
