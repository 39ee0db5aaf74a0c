#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/driver/driver.hpp"
#include "tools/analysis/report/profile.hpp"

namespace uvasim::profile {

/// What each buffer costs, and how each processor sees it.
class BufferLedger {
 public:
  /// The allocation at an address, and its account.
  struct Found {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    report::BufferCost::Use* use = nullptr;  // null if there is none
    bool is_remote = false;
  };

  explicit BufferLedger(const driver::ObservedRun& run) : run_(run) {}

  void add(Pasid process, const driver::AllocationPtr& allocation);
  void remove(const driver::Allocation& allocation);

  report::BufferCost::Use& use_of(const driver::Allocation& allocation);
  /// Updates `found`, unless the address is within it.
  void find(Pasid process, driver::Side side, VirtualAddress address, Found& found);
  /// Counts a thread's accesses as they pass.
  std::unique_ptr<cpu::AccessStream> watch(Pasid process, cpu::AccessStream& accesses);

  void reset();
  void finish(report::Profile& profile);

 private:
  struct Live {
    Pasid process = 0;
    report::BufferCost* cost = nullptr;
    std::optional<std::size_t> mapping;
  };

  report::BufferCost& cost_named(const std::string& name);
  report::Mapping::View view_of(const driver::Allocation& allocation, Pasid process,
                                driver::Side side) const;
  void note_views(const driver::Allocation& allocation, const Live& live);

  driver::ObservedRun run_;
  std::map<const driver::Allocation*, Live> live_;
  std::deque<report::BufferCost> costs_;
  std::map<std::string, report::BufferCost*> by_name_;
  report::BufferCost::Use freed_;  // for work that outlives its buffer
  std::vector<report::Mapping> mappings_;
  std::uint64_t allocations_ = 0;
};

}  // namespace uvasim::profile
