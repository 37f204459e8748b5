#include "banyan/cli/on_ranks.hpp"

#include "banyan/cli/output.hpp"
#include "banyan/cluster/session.hpp"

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

int fail_on_ranks(const SetupError& error) {
  return in_session([&](const Comm& comm) {
    comm.together([&] { throw error; });
    return static_cast<int>(error.fault());
  });
}

}  // namespace banyan::cli
