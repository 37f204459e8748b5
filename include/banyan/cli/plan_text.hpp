#pragma once

#include <string>

#include "banyan/grow/plan.hpp"

namespace banyan::cli {

[[nodiscard]] std::string plan_in_words(const Plan& plan);
[[nodiscard]] std::string plan_as_json(const Plan& plan);

}  // namespace banyan::cli
