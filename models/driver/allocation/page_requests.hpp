#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "models/driver/policies/prefetcher.hpp"
#include "models/driver/spaces/address_spaces.hpp"
#include "models/driver/terms/driver_part.hpp"
#include "sim/transport/task_group.hpp"

namespace uvasim::driver {

/// Serves devices' requests for a process's pages. Those that have come when the OS wakes are a
/// batch, whose pages several threads fault in side by side. A GPU's driver adds the pages that its
/// prefetcher chooses.
class PageRequests : private DriverPart {
 public:
  PageRequests(const DriverPart& shared, const AddressSpaces& spaces, cpu::Process& process);

  void take(const Iommu::PageRequest& request, std::function<void(bool)> answer);

 private:
  struct Entry {
    Iommu::PageRequest request;
    std::function<void(bool)> answer;  // empty for a page that nobody has asked for yet
  };

  Task<> take_batch();
  void add_prefetched(const std::vector<Entry>& batch);
  void describe_block(const Allocation& buffer, VirtualAddress block, PageDemand& demand) const;
  void add_ahead(VirtualAddress block, const PageMask& pages);
  Task<> work();

  const AddressSpaces& spaces_;
  cpu::Process& process_;
  std::unique_ptr<Prefetcher> prefetcher_;
  std::vector<Entry> arrived_;
  std::deque<Entry> asked_;
  std::deque<Entry> ahead_;
  std::uint32_t threads_ = 0;
  TaskGroup tasks_{events_};
};

}  // namespace uvasim::driver
