#include "banyan/store/writer_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <sstream>

#include "banyan/base/error.hpp"
#include "banyan/base/units.hpp"

namespace banyan {
namespace {

using namespace std::chrono_literals;

constexpr auto kHeartbeat = 5s;
constexpr auto kSilenceOfTheDead = 120s;
/// The ranks of a killed mpirun live on for about a second.
constexpr auto kPatience = 2500ms;

struct Signature {
  std::string host;
  pid_t process = 0;
  std::string slurm_job = "-";
  int slurm_restarts = 0;

  static Signature own() {
    std::array<char, 256> name{};
    ::gethostname(name.data(), name.size() - 1);
    const char* job = std::getenv("SLURM_JOB_ID");
    const char* restarts = std::getenv("SLURM_RESTART_COUNT");
    return {name.data(), ::getpid(), job != nullptr ? job : "-",
            restarts != nullptr ? std::atoi(restarts) : 0};
  }
  static std::optional<Signature> read(const Path& file) {
    std::istringstream in{read_file(file)};
    Signature found;
    in >> found.host >> found.process >> found.slurm_job >> found.slurm_restarts;
    return in ? std::optional{found} : std::nullopt;
  }
  [[nodiscard]] std::string text() const {
    return fmt::format("{} {} {} {}\n", host, process, slurm_job, slurm_restarts);
  }
  [[nodiscard]] std::string in_words() const {
    return fmt::format("process {} on {}{}", process, host,
                       slurm_job == "-" ? "" : " (SLURM job " + slurm_job + ")");
  }
};

enum class Hold { kFree, kHeld, kUnsupported };

/// `command` takes the lock (F_OFD_SETLK) or only looks at it (F_OFD_GETLK).
Hold try_lock(const OpenFile& file, int command) {
  struct flock whole_file = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
  if (::fcntl(file.descriptor(), command, &whole_file) != 0) {
    return errno == EAGAIN || errno == EACCES ? Hold::kHeld : Hold::kUnsupported;
  }
  return command == F_OFD_GETLK && whole_file.l_type != F_UNLCK ? Hold::kHeld : Hold::kFree;
}

bool may_be_alive(const Signature& signer, const Path& file, Hold hold) {
  const Signature own = Signature::own();
  if (signer.host == own.host && hold == Hold::kFree) return false;
  if (signer.host == own.host && ::kill(signer.process, 0) != 0 && errno == ESRCH) return false;
  if (signer.slurm_job == own.slurm_job && signer.slurm_restarts < own.slurm_restarts) return false;
  return std::chrono::file_clock::now() - std::filesystem::last_write_time(file) <
         kSilenceOfTheDead;
}

std::optional<std::string> other_writer(const OpenFile& file, int command) {
  const Hold hold = try_lock(file, command);
  const auto signer = Signature::read(file.path());
  if (hold == Hold::kHeld) return signer ? signer->in_words() : "another process";
  if (signer && may_be_alive(*signer, file.path(), hold)) return signer->in_words();
  return std::nullopt;
}

Path lock_file_in_new_or_old(const Path& tree) {
  make_directory(tree);
  return tree / "lock";
}

void keep_touching(const std::stop_token& stop, int descriptor) {
  std::mutex mutex;
  std::unique_lock lock{mutex};
  std::condition_variable_any sleeper;
  while (!sleeper.wait_for(lock, stop, kHeartbeat, [&] { return stop.stop_requested(); })) {
    ::futimens(descriptor, nullptr);
  }
}

}  // namespace

WriterLock::WriterLock(const Path& tree)
    : tree_{tree}, file_{lock_file_in_new_or_old(tree), O_RDWR | O_CREAT} {
  const auto deadline = Clock::now() + kPatience;
  while (const auto writer = other_writer(file_, F_OFD_SETLK)) {
    if (Clock::now() > deadline) {
      throw bad_input(
          fmt::format("{}: {} is already writing to this tree", tree.string(), *writer),
          "Wait for it, or end it with `banyan stop`. A job that died on another node lets go "
          "within two minutes.");
    }
    std::this_thread::sleep_for(50ms);
  }
  std::filesystem::remove(tree / "stop");
  std::filesystem::resize_file(file_.path(), 0);
  const std::string signature = Signature::own().text();
  file_.write(std::as_bytes(std::span{signature}));
  ::fsync(file_.descriptor());  // So that other nodes see it.
  require_held();
  heartbeat_ = std::jthread{keep_touching, file_.descriptor()};
}

WriterLock::~WriterLock() {
  if (!is_held()) return;
  std::error_code ignored;
  std::filesystem::resize_file(file_.path(), 0, ignored);
  std::filesystem::remove(tree_ / "stop", ignored);
}

bool WriterLock::is_held() const {
  std::string signature;
  std::getline(std::ifstream{file_.path()}, signature, '\0');
  return signature == Signature::own().text();
}

void WriterLock::require_held() const {
  if (is_held()) return;
  throw bad_input(fmt::format("{}: another job has taken over this tree", tree_.string()),
                  "This job has ended without writing to it. Run one job at a time.");
}

bool WriterLock::stop_requested() const { return is_stop_requested(tree_); }

std::optional<std::string> find_writer(const Path& tree) {
  if (!std::filesystem::exists(tree / "lock")) return std::nullopt;
  return other_writer(OpenFile{tree / "lock", O_RDONLY}, F_OFD_GETLK);
}

void request_stop(const Path& tree) { write_file(tree / "stop", ""); }

bool is_stop_requested(const Path& tree) { return ::access((tree / "stop").c_str(), F_OK) == 0; }

}  // namespace banyan
