#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/hardware/gpu/kernels/footprint.hpp"
#include "sim/ptx/simt/link_requests.hpp"
#include "tools/analysis/recording/recording_sources.hpp"

namespace uvasim::frontend {

/// Finds one launch's footprint, from the requests that would get past its SMs' L1 caches.
class KernelPages : public std::enable_shared_from_this<KernelPages> {
 public:
  /// `filters` are one for each SM, and are only borrowed.
  KernelPages(const RecordedAgent& agent, driver::Driver& driver, const gpu::KernelSource& kernel,
              std::vector<simt::LineFilter>& filters);

  std::unique_ptr<gpu::KernelSource> watch(gpu::KernelSource& kernel);
  void take(std::span<const simt::Request> requests);
  /// Adds the rows. False if they lack the kernel's time.
  bool finish();

 private:
  static constexpr std::uint64_t region_bytes = 2 * MiB;
  struct Page {
    std::uint32_t lines = 0;  // a bit for each
    std::uint32_t last_use = 0;
    std::uint64_t requests = 0;
    std::uint64_t bytes = 0;
    std::uint64_t jumps = 0;  // requests that came when none had for a while
  };
  using Region = std::array<Page, region_bytes / base_page_size>;
  /// One buffer's pages that are used in one way.
  struct Part {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges;  // from offsets to their ends
    std::uint64_t lines = 0;
    Page sum;
  };

  Region& region_of(std::uint64_t key);
  void add_rows(const driver::AllocationPtr& allocation, simt::AccessKind kind, Part part,
                std::vector<RecordedRow>& rows);

  RecordedAgent agent_;
  driver::Driver& driver_;
  std::vector<simt::LineFilter>& filters_;
  std::string name_;
  Time start_;
  std::optional<gpu::Footprint> given_;  // if it is one already
  std::size_t place_;
  std::map<std::uint64_t, Region> regions_;  // by address, plus the kind of access
  std::array<std::pair<std::uint64_t, Region*>, 256> latest_{};
  std::uint32_t clock_ = 1 << 16;
};

}  // namespace uvasim::frontend
