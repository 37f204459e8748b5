#include "banyan/cli/on_ranks.hpp"

#include "banyan/cli/output.hpp"
#include "banyan/cluster/session.hpp"

namespace banyan::cli {

int run_on_ranks(const std::function<int(const Comm&)>& work) {
  const Session session;
  try {
    return work(session.comm());
  } catch (const SharedError& error) {
    return session.comm().is_leader() ? complain(error) : static_cast<int>(error.fault());
  } catch (...) {
    session.abort(complain(current_error()));
  }
}

}  // namespace banyan::cli
