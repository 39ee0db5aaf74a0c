#pragma once

#include "models/driver/terms/allocation.hpp"
#include "models/driver/terms/driver_part.hpp"

namespace uvasim::driver {

/// What the calls that make, pin and end an allocation take of the host.
class CallCosts : private DriverPart {
 public:
  struct Cost {
    Time call{};
    Time mapping{};
    Time zeroing{};
  };

  explicit CallCosts(const DriverPart& shared) : DriverPart(shared) {}

  /// Of one that has just been made.
  Cost of_allocating(const Allocation& allocation) const;
  /// Of one that is about to be freed.
  Cost of_freeing(const Allocation& allocation) const;
  /// `untouched` bytes had no frames.
  Cost of_registering(const Allocation& allocation, std::uint64_t untouched) const;
  Cost of_unregistering(const Allocation& allocation) const;
  /// For a pool that takes so much of a GPU's memory, or gives it back.
  Cost of_resizing_pool(DeviceId gpu, std::uint64_t bytes, bool grows) const;

  // Of virtual memory management.
  Cost of_creating_frames(const Allocation& frames) const;
  Cost of_releasing_frames(const Allocation& frames) const;
  Cost of_granting(std::uint64_t bytes) const;
  Cost of_unmapping(std::uint64_t bytes) const;

  /// A pool grows and shrinks in pieces of this size.
  static constexpr std::uint64_t pool_chunk_bytes = 32 * MiB;

 private:
  bool has_neighbours(const Allocation& allocation) const;
  /// In which the OS gives it so many bytes.
  std::uint64_t os_page_size(const Allocation& allocation, std::uint64_t bytes) const;
  /// Of the pages that the OS has given it.
  Time time_to_release(const Allocation& allocation) const;
};

}  // namespace uvasim::driver
