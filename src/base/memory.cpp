#include "banyan/base/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace banyan {
namespace {

constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

/// The number after the word `key` in a file, or its first number if there is no key.
std::optional<std::uint64_t> number_in(const Path& file, std::string_view key = {}) {
  std::ifstream in{file};
  for (std::string word; !key.empty() && in >> word && word != key;) {
  }
  std::uint64_t number = 0;
  return in >> number ? std::optional{number} : std::nullopt;
}

std::uint64_t own_status_bytes(std::string_view key) {
  return number_in("/proc/self/status", key).value_or(0) * 1024;
}

/// The least room in `group` and its ancestors. The page cache counts as room: it is reclaimed.
std::uint64_t room_in_cgroup(const Path& mount, Path group, const char* limit_file,
                             std::string_view usage_key) {
  std::uint64_t room = kUnlimited;
  for (;; group = group.parent_path()) {
    if (const auto limit = number_in(mount / group / limit_file)) {
      const auto used = number_in(mount / group / "memory.stat", usage_key).value_or(0);
      room = std::min(room, *limit - std::min(*limit, used));
    }
    if (group.empty()) return room;
  }
}

}  // namespace

std::uint64_t memory_in_use() { return own_status_bytes("RssAnon:"); }

std::uint64_t memory_left_on_node(const Path& root) {
  const std::uint64_t physical_kib = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE) / 1024;
  std::uint64_t room =
      number_in(root / "proc/meminfo", "MemAvailable:").value_or(physical_kib) * 1024;

  const Path mount = root / "sys/fs/cgroup";
  std::ifstream groups{root / "proc/self/cgroup"};
  for (std::string id, controllers, name; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, name);) {
    const Path group = Path{name}.relative_path();
    if (controllers.empty()) {
      room = std::min(room, room_in_cgroup(mount, group, "memory.max", "anon"));
    } else if (controllers.find("memory") != std::string::npos) {
      room = std::min(
          room, room_in_cgroup(mount / "memory", group, "memory.limit_in_bytes", "total_rss"));
    }
  }
  return room;
}

std::uint64_t memory_left_to_process() {
  const auto room_under = [](auto resource, std::string_view usage_key) -> std::uint64_t {
    rlimit limit{};
    if (::getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kUnlimited;
    // These limits count addresses, of which growing arrays reserve a quarter more than they use.
    return (limit.rlim_cur - std::min(limit.rlim_cur, own_status_bytes(usage_key))) / 4 * 3;
  };
  return std::min(room_under(RLIMIT_AS, "VmSize:"), room_under(RLIMIT_DATA, "VmData:"));
}

}  // namespace banyan
