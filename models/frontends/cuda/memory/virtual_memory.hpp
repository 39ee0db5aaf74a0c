#pragma once

#include <map>
#include <memory>
#include <optional>

#include "models/driver/host_thread.hpp"
#include "models/frontends/cuda/api/api_types.hpp"

namespace uvasim::runtime {

/// As CUmemAllocationProp.
struct FramesKind {
  int type = 0;
  int handle_types = 0;
  MemoryLocation location;
  Address for_windows = 0;
  std::uint64_t flags = 0;
};

/// What cuMemCreate makes. It lasts while any process has a handle for it or maps it.
struct Frames {
  driver::HostProcess maker;
  driver::AllocationPtr allocation;
  FramesKind kind;
  std::uint64_t handle = 0;  // the same in every process
  std::uint64_t users = 0;

  Task<> let_go(driver::HostThread& host) {
    if (--users == 0) co_await host.release_frames(maker, allocation);
  }
};
using FramesPtr = std::shared_ptr<Frames>;

/// What a process has made by the calls that manage virtual memory.
struct VirtualMemory {
  static constexpr Size granularity = 2 * MiB;

  struct Mapping {
    driver::AllocationPtr view;
    FramesPtr frames;
  };

  /// As CUmemAccess_flags.
  static constexpr unsigned flags_of(driver::Right right) {
    return right == driver::Right::write ? 3 : right == driver::Right::read ? 1 : 0;
  }

  /// Its start and size.
  std::optional<std::pair<Address, Size>> reservation_at(Address address) const {
    const auto after = reservations.upper_bound(address);
    if (after == reservations.begin() ||
        address - std::prev(after)->first >= std::prev(after)->second)
      return std::nullopt;
    return *std::prev(after);
  }
  std::vector<Mapping> mappings_in(Address start, Size bytes) const {
    auto next = mappings.upper_bound(start);
    if (next != mappings.begin() &&
        start - std::prev(next)->first < std::prev(next)->second.view->bytes())
      --next;
    std::vector<Mapping> found;
    for (; next != mappings.end() && (next->first <= start || next->first - start < bytes); ++next)
      found.push_back(next->second);
    return found;
  }

  std::map<Address, Size> reservations;
  std::map<Address, Mapping> mappings;
  std::multimap<std::uint64_t, FramesPtr> handles;  // once for each time that it is to be released
};

}  // namespace uvasim::runtime
