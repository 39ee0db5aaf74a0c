#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "models/hardware/gpu/kernels/footprint_kernel.hpp"
#include "models/hardware/gpu/untimed/untimed_cores.hpp"

namespace uvasim::gpu {

/// Runs the blocks of a footprint by their pages alone. Those whose pages are all there cost
/// next to nothing, and each of the others holds its place until its faults are served.
class FootprintSkimmer {
 public:
  FootprintSkimmer(UntimedCores& cores, Grid& grid, std::function<void()> on_answer)
      : cores_(cores),
        grid_(grid),
        kernel_(*grid.source->footprint()),
        on_answer_(std::move(on_answer)) {}

  /// Leaves `reserve` blocks unstarted.
  simt::Work skim(std::uint64_t reserve, std::uint64_t most_sectors);
  bool has_waits() const { return waiting_.lent() > 0; }

 private:
  using Waiting = Pool<std::uint32_t>;  // how many pages a block waits for

  /// Nothing unless all pages that these blocks may use of it are mapped.
  std::optional<double> remote_share(const RequestSeries& series, BlockRange blocks);
  void add(const RequestSeries& series, BlockRange blocks, double remote_share, simt::Work& work);
  void run_block(std::uint64_t block, std::span<const RequestSeries* const> lacking,
                 simt::Work& work);
  void await(Waiting::Index block, const RequestSeries& series, VirtualAddress address,
             PageDirectory::State state);
  void end_wait(Waiting::Index block);

  UntimedCores& cores_;
  Grid& grid_;
  const FootprintKernel& kernel_;
  std::function<void()> on_answer_;
  Waiting waiting_;
};

}  // namespace uvasim::gpu
