#pragma once

#include <cstdint>
#include <map>

#include "models/driver/copies/bus_traffic.hpp"

namespace uvasim::driver {

/// Writes and polls a process's flags. A device does that beside its engines, which stay free.
class Flags : private DriverPart {
 public:
  Flags(const DriverPart& shared, MemoryManager& memory, BusTraffic& traffic)
      : DriverPart(shared), memory_(memory), traffic_(traffic) {}

  /// A poll that nothing is left to end is a deadlock.
  Task<> use(FlagRequest request, cpu::Core& core);

 private:
  Task<> poll(const FlagRequest& request, cpu::Core& core);
  Task<> access(const FlagRequest& request, cpu::Core& core, std::uint32_t& value);
  Task<> access_bounced(DeviceId device, Place flag, bool is_write, std::span<std::byte> word);
  Task<> access_by_device(DeviceId device, Pointer at, bool is_write, std::span<std::byte> word);
  [[noreturn]] void fail(FaultKind kind, const FlagRequest& request,
                         const std::string& reason) const;

  MemoryManager& memory_;
  BusTraffic& traffic_;

  std::map<DeviceId, AllocationPtr> low_words_;  // for devices that cannot address a flag
};

}  // namespace uvasim::driver
