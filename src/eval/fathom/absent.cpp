// Takes the place of linked.cpp where Fathom is not installed.

#include "banyan/base/error.hpp"
#include "banyan/eval/tablebases.hpp"

namespace banyan {

void require_fathom() {
  throw bad_input("this Banyan was built without Fathom, so it cannot read Syzygy tables",
                  "Install Fathom and build again; INSTALL.md says how.");
}

Tablebases::Tablebases(std::string directories) : directories_{std::move(directories)} {
  require_fathom();
}

// No object exists to call these on.
std::optional<Wdl> Tablebases::probe(const Position& /*position*/) const { return {}; }

std::vector<Tablebases::RatedMove> Tablebases::rate_moves(const Position& /*position*/,
                                                          int /*clock*/) const {
  return {};
}

}  // namespace banyan
