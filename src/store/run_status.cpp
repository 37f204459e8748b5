#include "banyan/store/run_status.hpp"

#include <fstream>

#include "banyan/base/units.hpp"

namespace banyan {
namespace {

template <class Visit>
void for_each_field(RunStatus& status, Visit visit) {
  visit("updated", status.updated);
  visit("ranks", status.ranks);
  visit("positions", status.positions);
  visit("target", status.target);
  visit("rate", status.rate);
  visit("memory_bytes", status.memory_bytes);
  visit("checkpoint_seconds", status.checkpoint_seconds);
  visit("checkpoint_records_a_rank", status.checkpoint_records_a_rank);
  visit("stopped_by", status.stopped_by);
}

}  // namespace

RunStatus read_run_status(const Path& tree) {
  std::ifstream in{tree / "status"};
  RunStatus status;
  for_each_field(status, [&](std::string_view name, auto& value) {
    std::string found;
    if (in >> found >> value && found != name) in.setstate(std::ios::failbit);
  });
  return in ? status : RunStatus{};
}

void write_run_status(const Path& tree, RunStatus status) {
  status.updated = seconds_since_1970();
  const Path draft = tree / "status.partial";
  std::ofstream out{draft};
  for_each_field(status,
                 [&](std::string_view name, auto& value) { out << name << ' ' << value << '\n'; });
  out.close();
  std::error_code ignored;
  if (out) std::filesystem::rename(draft, tree / "status", ignored);
  if (!out) std::filesystem::remove(draft, ignored);
}

}  // namespace banyan
