#include "tools/analysis/report/host_use.hpp"

#include <fstream>

namespace uvasim::report {
namespace {

/// getrusage() would not do: its peak starts from that of the process that started us.
std::uint64_t peak_rss_bytes() {
  std::ifstream status("/proc/self/status");
  std::uint64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kibibytes) break;
  }
  return kibibytes * KiB;
}

}  // namespace

Result::Host host_use_since(std::chrono::steady_clock::time_point start) {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return {elapsed.count(), peak_rss_bytes()};
}

}  // namespace uvasim::report
