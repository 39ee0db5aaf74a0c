#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <map>
#include "models/driver/frames/iova_space.hpp"
#include "models/driver/terms/driver_settings.hpp"
#include "models/driver/terms/hardware.hpp"

namespace uvasim::driver {

/// Gives one device bus addresses for memory that is not its own, and takes them away again.
class DmaMapper {
 public:
  DmaMapper(const Context& driver, const DriverSettings& settings, const Hardware& hardware,
            DeviceId device);

  /// The limit below which the host's frames must lie, if the device needs one.
  std::optional<std::uint64_t> frame_limit() const;

  bool can_address(const Allocation& allocation) const;
  /// Nothing if the device cannot address the allocation, all of whose pages have frames.
  std::optional<Extents> map(const Allocation& allocation);
  void unmap(const Allocation& allocation, const Extents& on_bus);
  struct Mapped {
    Extent iovas;
    bool was_cached = false;
  };
  /// For the DMA API, where the IOMMU translates: whole pages of the host's, in this order.
  std::optional<Mapped> map_pages(std::uint32_t core, const Extents& frames, std::uint64_t bytes,
                                  std::uint64_t page_size, bool is_writable);
  void unmap_pages(std::optional<std::uint32_t> core, Extent iovas);

  /// Where it finds all of a peer's memory, which is mapped for good at the first call.
  std::optional<PhysicalAddress> window_on(DeviceId peer);
  /// A range has left the table of a process that the device shares.
  void forget_shared(Pasid pasid, const PageTable& table, VirtualAddress address,
                     std::uint64_t bytes);

  /// Since the last call.
  bool has_invalidated() { return std::exchange(has_invalidated_, false); }
  /// Takes their time: the IOMMU's, and with ATS a round trip to the device.
  Task<> await_invalidations();

 private:
  bool goes_through_iommu(const Allocation& allocation) const;
  PageTable& domain() { return iommu_.domain(device_.attachment.requester); }
  /// Unmapped lazily: perhaps still cached, so not to be used again.
  struct Stale {
    Extent iovas;
    std::optional<std::uint32_t> core;  // that has used the DMA API
  };

  void release(const Stale& unmapped);
  void make_room();
  void invalidate(Extent iovas);
  void flush();

  EventQueue& events_;
  const DriverSettings& settings_;
  const Hardware& hardware_;
  DeviceId id_;
  Device& device_;
  Iommu& iommu_;
  IovaSpace iovas_;
  std::vector<Stale> stale_;
  std::map<std::optional<std::uint32_t>, std::uint32_t> stale_of_core_;
  std::map<DeviceId, std::optional<PhysicalAddress>> windows_;
  std::uint64_t flushes_ = 0;
  bool has_invalidated_ = false;
  Counter invalidations_ = 0;
};

}  // namespace uvasim::driver
