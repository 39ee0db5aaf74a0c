#pragma once

#include <optional>
#include <string_view>

#include "models/driver/policies/page_mask.hpp"
#include "sim/transport/sideband.hpp"

// What the policies of paging are told.
namespace uvasim::driver {

struct BlockFacts {
  Pasid process = 0;
  VirtualAddress address;
  std::uint64_t bytes = 0;
  std::string_view buffer;
};

/// Pages of one block that a processor has asked for. Processors go by their nodes' names.
struct PageDemand {
  BlockFacts block;
  std::string_view processor;
  std::string_view holder;  // of most of those pages; empty if they are nowhere yet
  PageMask faulted;
  PageMask written;   // among those
  PageMask resident;  // at the processor already
  PageMask existing;
  Time time{};
};

}  // namespace uvasim::driver
