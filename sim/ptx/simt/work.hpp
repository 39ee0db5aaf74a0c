#pragma once

#include <cstdint>

namespace uvasim::simt {

/// What warps have done, counted alike with timing and without.
struct Work {
  std::uint64_t warp_instructions = 0;
  std::uint64_t thread_instructions = 0;
  // The distinct 32-byte sectors of each access to global memory, before any cache.
  std::uint64_t load_sectors = 0;
  std::uint64_t store_sectors = 0;
  std::uint64_t atomic_sectors = 0;
  std::uint64_t remote_sectors = 0;  // those of them all that lie across a link
  std::uint64_t barrier_arrivals = 0;
  std::uint64_t warpgroup_steps = 0;
  std::uint64_t bulk_copies = 0;
  std::uint64_t bulk_bytes = 0;

  std::uint64_t sectors() const { return load_sectors + store_sectors + atomic_sectors; }

  Work& operator+=(const Work& more) {
    warp_instructions += more.warp_instructions;
    thread_instructions += more.thread_instructions;
    load_sectors += more.load_sectors;
    store_sectors += more.store_sectors;
    atomic_sectors += more.atomic_sectors;
    remote_sectors += more.remote_sectors;
    barrier_arrivals += more.barrier_arrivals;
    warpgroup_steps += more.warpgroup_steps;
    bulk_copies += more.bulk_copies;
    bulk_bytes += more.bulk_bytes;
    return *this;
  }
  Work operator-(const Work& earlier) const {
    return {warp_instructions - earlier.warp_instructions,
            thread_instructions - earlier.thread_instructions,
            load_sectors - earlier.load_sectors,
            store_sectors - earlier.store_sectors,
            atomic_sectors - earlier.atomic_sectors,
            remote_sectors - earlier.remote_sectors,
            barrier_arrivals - earlier.barrier_arrivals,
            warpgroup_steps - earlier.warpgroup_steps,
            bulk_copies - earlier.bulk_copies,
            bulk_bytes - earlier.bulk_bytes};
  }
};

}  // namespace uvasim::simt
