#include "banyan/cli/limit_options.hpp"

#include "banyan/base/error.hpp"
#include "banyan/chess/game.hpp"
#include "banyan/cli/scoring_options.hpp"

namespace banyan::cli {

Option plies_option(std::string help, std::optional<int>& target) {
  return {"--plies", "N", std::move(help),
          [&target](const std::string& text) { target = parse_count_within(text, 1, 60'000); }};
}

Option centipawns_option(std::string name, std::string help, std::optional<int>& target) {
  return {std::move(name), "CP", std::move(help), [&target](const std::string& text) {
            if (text.find_first_of(".,") != std::string::npos) {
              throw bad_input("'" + text + "' is not a whole number of centipawns",
                              "For half a pawn, give 50.");
            }
            target = parse_count_within(text, 0, 1'000'000);
          }};
}

Option side_option(std::string help, std::optional<Color>& target) {
  return {"--side", "white|black", std::move(help), [&target](const std::string& text) {
            target = equal_ignoring_case(text, "white") ? kWhite : kBlack;
            if (target == kWhite || equal_ignoring_case(text, "black")) return;
            throw bad_input("'" + text + "' is not a side", "Give white or black.");
          }};
}

}  // namespace banyan::cli
