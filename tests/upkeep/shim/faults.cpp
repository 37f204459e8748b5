// Preloaded into the program, this makes one step of its writing go wrong. A step is a write, a
// sync, a link or a rename below the folder FAULT_FOLDER, and FAULT_STEP counts them from 1.
// FAULT_KIND is one of:
//
//   error     the step fails, and the program goes on
//   cut       the power fails before it: all that was not synced is lost
//   reorder   the same, but renames reached the disk early
//
// If the program ends first, the power fails just after that.

#undef _FORTIFY_SOURCE  // It would define open() in the header.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#define REAL(function) reinterpret_cast<decltype(&(function))>(::dlsym(RTLD_NEXT, #function))

namespace {

namespace fs = std::filesystem;

fs::path path_of(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

ino_t inode_of(int descriptor) {
  struct stat status{};
  ::fstat(descriptor, &status);
  return status.st_ino;
}

class Disk {
 public:
  std::recursive_mutex mutex;

  ~Disk() { lose_unsynced(); }

  [[nodiscard]] bool holds(const fs::path& path) const {
    return path.string().starts_with(folder_) && path.filename() != "lock";
  }
  [[nodiscard]] bool holds(int descriptor) const {
    std::error_code ignored;
    return holds(fs::read_symlink(path_of(descriptor), ignored));
  }

  /// False if the step is to fail.
  bool take_step() {
    if (--steps_left_ != 0) return true;
    std::fputs("fault injected\n", stderr);
    errno = EIO;
    if (kind_ == "error") return false;
    lose_unsynced();
    ::_exit(137);
  }

  void note_write(int descriptor) {
    if (!files_.contains(inode_of(descriptor))) files_[inode_of(descriptor)] = ::dup(descriptor);
  }
  void note_name(const fs::path& path, const fs::path& renamed_from = {}) {
    const int folder = REAL(open)(path.parent_path().c_str(), O_RDONLY);
    names_.push_back({folder, path.filename(), renamed_from.filename()});
  }
  void note_sync(int descriptor) {
    files_.erase(inode_of(descriptor));
    std::erase_if(names_,
                  [&](const Name& name) { return inode_of(name.folder) == inode_of(descriptor); });
  }

 private:
  struct Name {
    int folder;
    fs::path name;
    fs::path renamed_from;
  };

  void lose_unsynced() {
    for (const auto& [inode, descriptor] : files_) std::ignore = ::ftruncate(descriptor, 0);
    for (; !names_.empty(); names_.pop_back()) {
      const auto& [folder, name, renamed_from] = names_.back();
      std::error_code ignored;
      if (renamed_from.empty()) {
        fs::remove_all(path_of(folder) / name, ignored);
      } else if (kind_ != "reorder") {
        ::renameat(folder, name.c_str(), folder, renamed_from.c_str());
      }
    }
  }

  std::string folder_ = std::getenv("FAULT_FOLDER");
  std::string kind_ = std::getenv("FAULT_KIND");
  int steps_left_ = std::atoi(std::getenv("FAULT_STEP"));
  std::map<ino_t, int> files_;  ///< Written since their last sync.
  std::vector<Name> names_;     ///< Made since their folder's last sync.
};

Disk& disk() {
  static Disk disk;
  return disk;
}

}  // namespace

extern "C" {

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  if ((flags & O_CREAT) == 0) return REAL(open)(path, flags);
  const std::lock_guard lock{disk().mutex};
  if (disk().holds(path) && !fs::exists(path)) disk().note_name(path);
  return REAL(open)(path, flags, mode);
}

int mkdir(const char* path, mode_t mode) noexcept {
  const std::lock_guard lock{disk().mutex};
  if (disk().holds(path)) disk().note_name(path);
  return REAL(mkdir)(path, mode);
}

ssize_t write(int descriptor, const void* bytes, size_t size) {
  const std::lock_guard lock{disk().mutex};
  if (disk().holds(descriptor)) {
    if (!disk().take_step()) return -1;
    disk().note_write(descriptor);
  }
  return REAL(write)(descriptor, bytes, size);
}

// The real disk needs no syncing, and would only slow the tests.
int sync_file_range(int, off64_t, off64_t, unsigned) { return 0; }

int fsync(int descriptor) {
  const std::lock_guard lock{disk().mutex};
  if (disk().holds(descriptor) && !disk().take_step()) return -1;
  disk().note_sync(descriptor);
  return 0;
}

int link(const char* from, const char* to) noexcept {
  const std::lock_guard lock{disk().mutex};
  if (!disk().take_step()) return -1;
  disk().note_name(to);
  return REAL(link)(from, to);
}

int rename(const char* from, const char* to) noexcept {
  const std::lock_guard lock{disk().mutex};
  if (!disk().take_step()) return -1;
  disk().note_name(to, from);
  return REAL(rename)(from, to);
}
}
