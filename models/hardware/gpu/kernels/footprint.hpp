#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/base/address.hpp"
#include "sim/base/units.hpp"
#include "sim/ptx/simt/memory_access.hpp"

namespace uvasim::gpu {

/// All that is known of a kernel that stands for another: the pages that it uses, and how.
struct Footprint {
  struct Range {
    VirtualAddress start;
    std::uint64_t bytes = 0;
  };
  /// Its requests are spread evenly over the kernel's length.
  struct Part {
    std::vector<Range> ranges;
    simt::AccessKind kind = simt::AccessKind::load;
    bool is_random = false;
    double share = 1;    // of each page's lines
    double fetches = 1;  // of each of those, beyond L1
    std::uint32_t request_bytes = 128;
  };

  std::string name;
  std::vector<Part> parts;
  Time least_time{};
  /// If it was recorded from a kernel: its share of the requests of all launches with its name.
  std::optional<double> share_of_kin;
};

}  // namespace uvasim::gpu
