#pragma once

#include <functional>
#include <optional>

#include "models/hardware/common/context.hpp"
#include "models/hardware/memory/dram.hpp"
#include "models/hardware/memory/physical_memory.hpp"
#include "models/hardware/memory/range_allocator.hpp"
#include "models/hardware/memory/shared_cache.hpp"
#include "sim/transport/bus_socket.hpp"

namespace uvasim {

/// A node's own memory: its bytes, the last cache and DRAM that time them, and the socket
/// on which other devices reach it.
class MemorySystem : public sc_core::sc_module {
 public:
  struct Parts {
    MemorySettings memory;
    std::optional<SharedCacheSettings> cache;
    const char* cache_name;
    LineFormat format;
    Frequency clock;
    AccessType device_read;  // whether what the bus reads is kept in the cache
  };

  /// The addresses that a memory of `size` takes up, with its page tables.
  static std::uint64_t span_of(std::uint64_t size);

  MemorySystem(const sc_core::sc_module_name& name, const Context& owner, PhysicalAddress base,
               const Parts& parts);

  PhysicalMemory& bytes() { return bytes_; }
  std::uint64_t usable_size() const { return usable_size_; }
  RangeAllocator& table_frames() { return table_frames_; }

  /// When an access that starts at `time` is complete.
  Time time_of(const TimedAccess& access, Time time, const FarCache* asker = nullptr) {
    for (FarCache* cache : far_caches_) {
      if (cache != asker) time = cache->snoop(access, time);
    }
    return port_.request(access, time);
  }

  /// The same from now, for one of so many that an engine or a device has under way.
  Time time_among(std::uint64_t under_way, const TimedAccess& access);

  /// Says that an access will come soon, which only makes its simulation quicker.
  void warm(PhysicalAddress address) const {
    if (cache_) cache_->warm(address);
  }

  void add_far_memory(FarMemory& memory) { dram_.add_far_memory(memory); }
  void add_far_cache(FarCache& cache) { far_caches_.push_back(&cache); }
  /// Its own, or those of a far memory.
  PhysicalMemory& bytes_at(PhysicalAddress address) {
    FarMemory* far = dram_.far_memory_at(address);
    return far != nullptr ? far->bytes() : bytes_;
  }
  /// Has the owner's private caches drop a range.
  void snoop(PhysicalAddress address, std::uint32_t bytes) const {
    if (snooper_) snooper_(address, bytes);
  }

  /// Tells the owner's private caches of each write from the bus.
  void set_snooper(std::function<void(PhysicalAddress, std::uint32_t)> snooper) {
    snooper_ = std::move(snooper);
  }

  /// Takes the messages that come to the owner's BAR.
  void set_listener(std::function<void(Payload&)> listener) { listener_ = std::move(listener); }

  BusTarget bus;
  Users& users;

 private:
  void serve_bus(Payload& payload);
  TimedAccess move_data(Payload& payload);

  EventQueue& events_;
  Witness witness_;
  std::uint64_t usable_size_;
  PhysicalMemory bytes_;
  RangeAllocator table_frames_;
  AccessType device_read_;
  TimingInitiator port_;
  std::optional<SharedCache> cache_;
  Dram dram_;
  Time in_channels_{};  // the mean over the accesses under way
  std::vector<FarCache*> far_caches_;
  std::function<void(PhysicalAddress, std::uint32_t)> snooper_;
  std::function<void(Payload&)> listener_;
};

}  // namespace uvasim
