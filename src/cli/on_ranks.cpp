#include "banyan/cli/on_ranks.hpp"

#include "banyan/cli/output.hpp"
#include "banyan/cluster/session.hpp"
#include "banyan/cluster/team.hpp"

namespace banyan::cli {
namespace {

int in_session(const std::function<int(const Comm&)>& work) {
  const Session session;
  try {
    return work(session.comm());
  } catch (const SharedError& error) {
    return session.comm().is_leader() ? complain(error) : static_cast<int>(error.fault());
  } catch (...) {
    session.abort(complain(current_error()));
  }
}

}  // namespace

int run_on_ranks(const std::function<int(const Comm&)>& work) {
  return in_session([&](const Comm& comm) {
    comm.together([] {});  // Meets any rank that is in fail_on_ranks.
    return work(comm);
  });
}

int run_on_cores(std::optional<int> threads, const std::function<int(const Comm&)>& work) {
  return run_on_ranks([&](const Comm& ranks) {
    int exit_code = 0;
    Team::run(ranks, threads, [&](const Comm& comm) {
      const int code = work(comm);
      if (comm.is_leader()) exit_code = code;
      comm.on_leader(finish_output);
    });
    return exit_code;
  });
}

Option threads_option(std::optional<int>& threads) {
  return {"--threads", "N", "Without a launcher, use this many cores (default: all)",
          [&threads](const std::string& text) {
            const std::uint64_t count = parse_count(text);
            if (count < 1 || count > 1024) throw bad_input("out of range", "Give 1 to 1024.");
            threads = static_cast<int>(count);
          }};
}

int fail_on_ranks(const SetupError& error) {
  return in_session([&](const Comm& comm) {
    comm.together([&] { throw error; });
    return static_cast<int>(error.fault());
  });
}

}  // namespace banyan::cli
