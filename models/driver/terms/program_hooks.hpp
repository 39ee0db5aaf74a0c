#pragma once

#include <functional>
#include <map>
#include <string>

#include "models/driver/policies/page_mask.hpp"
#include "models/driver/terms/allocation.hpp"
#include "sim/transport/sideband.hpp"

namespace uvasim::driver {

/// How the driver reaches a workload. Only a real process, which maps pages, sets the last two.
struct ProgramHooks {
  /// Takes what kernels print; `is_error` is for a failed assertion.
  std::function<void(const std::string& text, bool is_error)> output = [](const auto&, bool) {};
  /// A GPU has come upon an address that is not managed. True if that is now mapped for it.
  std::function<bool(DeviceId gpu, VirtualAddress address, bool is_write)> supply_page;
  /// Learns which pages of the managed block at `start` the CPU may now read, and which also write.
  std::function<void(VirtualAddress start, const PageMask& readable, const PageMask& writable)>
      allow;
};

struct AllHooks {
  const ProgramHooks& of(Pasid process) const {
    const auto found = attached.find(process);
    return found != attached.end() ? found->second : usual;
  }

  ProgramHooks usual;
  std::map<Pasid, ProgramHooks> attached;
};

}  // namespace uvasim::driver
