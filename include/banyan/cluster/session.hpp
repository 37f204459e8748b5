#pragma once

#include "banyan/cluster/comm.hpp"

namespace banyan {

/// MPI, from start to end. Without a launcher MPI is never started, which saves 0.3 seconds.
class Session {
 public:
  /// Throws if the launcher belongs to another MPI, which would start many lone ranks.
  Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  [[nodiscard]] const Comm& comm() const { return comm_; }

  /// Ends every rank at once, after a failure that the others know nothing of.
  [[noreturn]] void abort(int exit_code) const;

 private:
  Comm comm_;
};

/// Whether this process is the first that its launcher started, or has no launcher. It is known
/// without MPI, so that even a mistake on the command line is reported once.
[[nodiscard]] bool is_first_process();

}  // namespace banyan
