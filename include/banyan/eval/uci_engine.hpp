#pragma once

#include <functional>
#include <map>
#include <stop_token>
#include <vector>

#include "banyan/eval/child_process.hpp"
#include "banyan/tree/scoring.hpp"

namespace banyan {

/// A running UCI engine. A method that fails throws an Error whose text is a bare cause ("exited
/// with code 1"), for the caller to place; after one of Fault::kMachine, start a new engine.
class UciEngine {
 public:
  /// Starts it, and waits up to `patience` for `uciok`. Once `abandon` fires, every wait throws
  /// SearchAbandoned.
  UciEngine(const std::string& command, Seconds patience, std::stop_token abandon = {});

  /// Its `id name`.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// The most lines that MultiPV allows: 1 if the engine lacks it.
  [[nodiscard]] int most_lines() const;

  /// Throws a Fault::kBadInput unless the engine offers the option and that value for it.
  void set_option(const EngineOption& option);
  /// Sets it if it can be set, and says so.
  bool try_option(const EngineOption& option);
  /// Makes it forget earlier searches, and waits until it is ready.
  void new_game(Seconds patience);

  /// Sends `position POSITION` and `go LIMITS`, hands each line to `hear`, and returns the text of
  /// the best move. Fails if the engine is silent for `patience`, or takes 30 times as long in all.
  std::string go(std::string_view position, std::string_view limits, Seconds patience,
                 const std::function<void(std::string_view)>& hear);
  /// Sends a command such as `stop`. Any thread may, during a search too.
  void send(std::string_view command) const { process_.write(std::string{command} + '\n'); }

 private:
  struct Offer {
    std::string name;
    std::string type;
    long long lowest = 0;
    long long highest = 0;
    std::vector<std::string> choices;  ///< Of a combo or a check.

    /// The value as the engine spells it. Nothing if it is not on offer.
    [[nodiscard]] std::optional<std::string> spelling_of(const std::string& value) const;
    [[nodiscard]] std::string advice() const;
  };

  void note_offer(std::string_view declaration);
  /// Returns what follows `keyword` on the line that starts with it.
  std::string await(std::string_view keyword, Seconds silence, Seconds in_all,
                    const std::function<void(std::string_view)>& hear);

  ChildProcess process_;
  std::stop_token abandon_;
  std::string name_;
  std::map<std::string, Offer> offers_;  ///< By the name in lower case.
};

}  // namespace banyan
