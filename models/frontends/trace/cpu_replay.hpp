#pragma once

#include <cstdint>
#include <unordered_map>

#include "models/frontends/trace/replay.hpp"

namespace uvasim::frontend {

/// Moves a CPU trace's addresses into pageable memory, a gibibyte at a time as they occur. So they
/// keep their places in pages and page tables, and collide with no buffer and no other trace.
class HostWindows {
 public:
  VirtualAddress place(const driver::HostProcess& process, std::uint64_t address) {
    Recent& recent = recent_[address / window_bytes % recent_.size()];
    if (recent.number != address / window_bytes) recent = find(process, address / window_bytes);
    return recent.start + address % window_bytes;
  }

 private:
  static constexpr std::uint64_t window_bytes = GiB;

  struct Recent {
    std::uint64_t number = ~std::uint64_t{0};
    VirtualAddress start;
  };

  Recent find(const driver::HostProcess& process, std::uint64_t number);

  std::array<Recent, 16> recent_;
  std::unordered_map<std::uint64_t, VirtualAddress> starts_;
};

/// Replays a lackey or ChampSim trace on the thread's core, as it is read.
class CpuReplay final : public Replay {
 public:
  CpuReplay(const scenario::Trace& step, const Parts& parts, HostWindows& windows)
      : Replay(step, parts), windows_(windows) {}

 private:
  Task<> issue() override;

  HostWindows& windows_;
};

}  // namespace uvasim::frontend
