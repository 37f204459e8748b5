#include "banyan/eval/uci_engine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>

#include "banyan/base/error.hpp"
#include "banyan/eval/evaluator.hpp"
#include "banyan/eval/uci_info.hpp"

namespace banyan {
namespace {

std::optional<long long> whole_number(std::string_view text) {
  long long number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// The words before `last`, which is taken too, with single blanks between them.
std::string take_words_until(std::string_view& text, std::string_view last) {
  std::string words;
  for (auto word = take_word(text); !word.empty() && word != last; word = take_word(text)) {
    words.append(words.empty() ? "" : " ").append(word);
  }
  return words;
}

}  // namespace

UciEngine::UciEngine(const std::string& command, Seconds patience, std::stop_token abandon)
    : process_{command_words(command)}, abandon_{std::move(abandon)}, name_{"unnamed engine"} {
  send("uci");
  await("uciok", patience, patience, [this](std::string_view line) {
    const std::string_view subject = take_word(line);
    if (take_word(line) != "name") return;
    if (subject == "id") name_ = printable(take_words_until(line, ""));
    if (subject == "option") note_offer(line);
  });
}

void UciEngine::note_offer(std::string_view declaration) {
  Offer offer{.name = take_words_until(declaration, "type")};
  offer.type = take_word(declaration);
  if (offer.type == "check") offer.choices = {"true", "false"};
  if (offer.type == "combo") {
    take_words_until(declaration, "var");
    while (!declaration.empty()) offer.choices.push_back(take_words_until(declaration, "var"));
    // The default may stand after the list.
    for (std::string& choice : offer.choices) choice = choice.substr(0, choice.find(" default "));
  }
  for (auto word = take_word(declaration); !word.empty(); word = take_word(declaration)) {
    if (word == "min") offer.lowest = whole_number(take_word(declaration)).value_or(0);
    if (word == "max") offer.highest = whole_number(take_word(declaration)).value_or(0);
  }
  offers_[boost::to_lower_copy(offer.name)] = offer;
}

std::optional<std::string> UciEngine::Offer::spelling_of(const std::string& value) const {
  if (type == "spin") {
    const auto number = whole_number(value);
    return number && *number >= lowest && *number <= highest ? std::optional{value} : std::nullopt;
  }
  if (choices.empty()) {
    return value.find_first_of("\r\n") == std::string::npos ? std::optional{value} : std::nullopt;
  }
  const auto found = std::ranges::find_if(
      choices, [&](const std::string& choice) { return boost::iequals(choice, value); });
  return found != choices.end() ? std::optional{*found} : std::nullopt;
}

std::string UciEngine::Offer::advice() const {
  if (type == "spin") return fmt::format("Give a number from {} to {}.", lowest, highest);
  return choices.empty() ? "Give one line of text."
                         : fmt::format("Give one of: {}.", fmt::join(choices, ", "));
}

int UciEngine::most_lines() const {
  const auto found = offers_.find("multipv");
  return found == offers_.end() ? 1 : static_cast<int>(std::min(found->second.highest, 1000LL));
}

bool UciEngine::try_option(const EngineOption& option) {
  const auto found = offers_.find(boost::to_lower_copy(option.name));
  if (found == offers_.end()) return false;
  const auto value = found->second.spelling_of(option.value);
  if (!value) return false;
  send(fmt::format("setoption name {} value {}", found->second.name, *value));
  return true;
}

void UciEngine::set_option(const EngineOption& option) {
  if (try_option(option)) return;
  const auto found = offers_.find(boost::to_lower_copy(option.name));
  if (found == offers_.end()) {
    std::string names;
    for (const auto& [key, offer] : offers_) names += (names.empty() ? "" : ", ") + offer.name;
    throw bad_input(fmt::format("has no option '{}'", option.name),
                    fmt::format("Its options are: {}.", names.empty() ? "none" : names));
  }
  const Offer& offer = found->second;
  throw bad_input(fmt::format("does not take '{}' for {}", printable(option.value), offer.name),
                  offer.advice());
}

void UciEngine::new_game(Seconds patience) {
  send("ucinewgame\nisready");
  await("readyok", patience, patience, [](std::string_view) {});
}

std::string UciEngine::go(std::string_view position, std::string_view limits, Seconds patience,
                          const std::function<void(std::string_view)>& hear) {
  // Whatever comes before `readyok` is left over from the last search, and must not answer this.
  send(fmt::format("position {}\nisready", position));
  await("readyok", patience, patience, [](std::string_view) {});
  send(fmt::format("go {}", limits));
  const std::string answer = await("bestmove", patience, 30 * patience, hear);
  std::string_view words = answer;
  return std::string{take_word(words)};
}

std::string UciEngine::await(std::string_view keyword, Seconds silence, Seconds in_all,
                             const std::function<void(std::string_view)>& hear) {
  constexpr Seconds kBetweenLooks{0.05};
  const auto start = Clock::now();
  for (auto last_heard = start;;) {
    if (abandon_.stop_requested()) throw SearchAbandoned{};
    const auto line = process_.read_line(kBetweenLooks);
    const auto now = Clock::now();
    if (line) {
      std::string_view rest = *line;
      if (take_word(rest) == keyword) return std::string{rest};
      hear(*line);
      last_heard = now;
    } else if (process_.has_ended()) {
      throw Error{Fault::kMachine,
                  fmt::format("gave no '{}': it {}", keyword, process_.how_it_ended())};
    }
    if (now - last_heard > silence || now - start > in_all) {
      throw Error{Fault::kMachine,
                  fmt::format("gave no '{}' in {}", keyword, format_duration(now - start))};
    }
  }
}

}  // namespace banyan
