#include "sim/host/host_memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <limits>
#include <new>
#include <optional>

#include "sim/base/units.hpp"

namespace uvasim {
namespace {

// Left for ending with a message. Less than this is not worth asking about either.
constexpr std::uint64_t kept_spare = 32 * MiB;
constexpr std::uint64_t boundless = std::numeric_limits<std::int64_t>::max();

/// Where each version of control groups keeps its figures.
struct GroupFiles {
  std::string_view controllers;  // in /proc/self/cgroup
  const char* mount;
  const char* limit;
  const char* usage;
  std::array<std::string_view, 2> cached_files;  // in memory.stat; these can be dropped
};
constexpr std::array<GroupFiles, 2> group_versions{
    {{":memory:/",
      "/sys/fs/cgroup/memory",
      "memory.limit_in_bytes",
      "memory.usage_in_bytes",
      {"total_active_file", "total_inactive_file"}},
     {"::/", "/sys/fs/cgroup", "memory.max", "memory.current", {"active_file", "inactive_file"}}}};

/// The number behind the word `key`, or else that with which the file starts.
std::optional<std::uint64_t> number_in(const std::filesystem::path& file,
                                       std::string_view key = {}) {
  std::ifstream words(file);
  for (std::string word; word != key && words >> word;) {
  }
  std::uint64_t number = 0;
  return words >> number ? std::optional(number) : std::nullopt;
}

void bound_by(SpareMemory& spare, std::uint64_t limit, std::uint64_t used, std::string_view bound) {
  const std::uint64_t left = limit - std::min(limit, used);
  if (left < spare.bytes) spare = {left, bound};
}

void bound_by_group(SpareMemory& spare, const std::filesystem::path& group,
                    const GroupFiles& files) {
  const std::optional<std::uint64_t> limit = number_in(group / files.limit);
  if (!limit || *limit > boundless / 2) return;  // version 1 says "none" with a huge number
  std::uint64_t used = number_in(group / files.usage).value_or(0);
  for (const std::string_view key : files.cached_files) {
    used -= std::min(used, number_in(group / "memory.stat", key).value_or(0));
  }
  bound_by(spare, *limit, used, "within the limit of this job or container (its cgroup)");
}

void bound_by_limit(SpareMemory& spare, int resource, std::string_view use,
                    std::string_view bound) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
  bound_by(spare, limit.rlim_cur, number_in("/proc/self/status", use).value_or(0) * KiB, bound);
}

}  // namespace

SpareMemory spare_host_memory(const std::string& root) {
  SpareMemory spare{boundless, "on this computer"};
  const std::string totals = root + "/proc/meminfo";
  if (const auto available = number_in(totals, "MemAvailable:")) {
    spare.bytes = (*available + number_in(totals, "SwapFree:").value_or(0)) * KiB;
  }
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    for (const GroupFiles& files : group_versions) {
      const std::size_t start = line.find(files.controllers);
      if (start == std::string::npos) continue;
      std::filesystem::path group = root + files.mount;
      bound_by_group(spare, group, files);
      for (const auto& part :
           std::filesystem::path(line.substr(start + files.controllers.size()))) {
        bound_by_group(spare, group /= part, files);
      }
    }
  }
  return spare;
}

void require_host_memory(std::uint64_t bytes, std::string_view who_needs,
                         const SourceLocation& where) {
  if (bytes < kept_spare) return;
  SpareMemory spare = spare_host_memory();
  spare.bytes -= std::min(spare.bytes, kept_spare);
  bound_by_limit(spare, RLIMIT_AS, "VmSize:", "under `ulimit -v`");
  bound_by_limit(spare, RLIMIT_DATA, "VmData:", "under `ulimit -d`");
  if (bytes <= spare.bytes) return;
  throw InputError(where, "{} {} of real memory, but {} are free {}", who_needs,
                   format_bytes(bytes), format_bytes(spare.bytes), spare.bound);
}

void watch_host_memory() {
  using Clock = std::chrono::steady_clock;
  // No run takes memory faster than this, but other processes take some too.
  constexpr std::uint64_t bytes_per_nanosecond = 8;
  constexpr std::chrono::nanoseconds longest_pause = std::chrono::milliseconds(100);
  static Clock::time_point next_look;
  const Clock::time_point now = Clock::now();
  if (now < next_look) return;
  const std::uint64_t spare = spare_host_memory().bytes;
  if (spare < kept_spare) throw std::bad_alloc();
  next_look = now + std::min(longest_pause, std::chrono::nanoseconds(spare / bytes_per_nanosecond));
}

// getrusage() would not do: its peak starts from that of the process that started us.
std::uint64_t peak_rss_bytes() {
  return number_in("/proc/self/status", "VmHWM:").value_or(0) * KiB;
}

}  // namespace uvasim
