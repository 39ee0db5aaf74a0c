#include "models/hardware/gpu/sampling/footprint_plan.hpp"

#include <algorithm>
#include <cmath>

#include "models/hardware/gpu/kernels/footprint_kernel.hpp"

namespace uvasim::gpu {
namespace {

// Over the requests that a link takes at once. Others wait for translations, or are yet to be made.
constexpr double far_margin = 6;
// Twice what an H100's DRAM needs.
constexpr double near_sectors_on_an_sm = 700;
constexpr std::uint64_t looks = 8;  // at each part's pages
// The slowest of a kernel's requests come to hold most places only after the first blocks are gone.
constexpr double waves_to_settle = 1.4;
constexpr double waves_in_a_slice = 0.3;
// A link counts its bytes a round of its tags before they arrive.
constexpr double tag_rounds_in_a_slice = 25;

double most_tags_of(const Attachment& attachment) {
  std::uint32_t most = 0;
  for (const Attachment::Link& link : attachment.links) most = std::max(most, link.settings.tags);
  return most;
}

/// Lengthens a plan for as long as the L2 cache takes to settle.
void allow_for_cache(FootprintPlan& plan, const FootprintKernel& kernel,
                     const SharedCacheSettings& cache) {
  const double cache_lines = static_cast<double>(cache.size) / line_bytes;
  const double dirty_lines = cache.dirty_limit * cache_lines;
  const auto last_for = [&](double sectors) { plan.warm_up = std::max(plan.warm_up, sectors); };
  double all_lines = 0;
  double misses = 0;
  for (const RequestSeries& series : kernel.series()) {
    const auto lines = static_cast<double>(series.lines());
    all_lines += lines;
    misses += series.is_random && lines > cache_lines ? static_cast<double>(series.size()) : lines;
    if (!kernel.is_major(series)) continue;
    const double sectors_for_each = plan.sectors / static_cast<double>(series.size());
    if (series.is_repeated() && !series.is_random && series.size() > series.window()) {
      plan.slice = std::max(plan.slice, sectors_for_each * static_cast<double>(series.window()));
    } else if (series.is_repeated() && lines <= cache_lines) {
      // Each partition has to find each line.
      last_for(sectors_for_each * lines * cache.partitions * cache.partitions);
    }
    // DRAM's backlog shows only once it has outgrown the L2's, which whole lines keep busier.
    if (series.kind == simt::AccessKind::store && lines > dirty_lines)
      last_for(sectors_for_each * dirty_lines * static_cast<double>(1 + series.sectors_each()));
  }
  // What earlier work has left there has to go, the dirty lines above all.
  if (all_lines > cache_lines) last_for(plan.sectors * cache_lines / misses);
}

}  // namespace

FootprintPlan::FootprintPlan(const UntimedCores& cores, const Grid& grid) {
  const FootprintKernel& kernel = *grid.source->footprint();
  const GpuSettings& gpu = cores.shared.settings;
  double requests = 0;
  double far = 0;
  bool is_mapped = true;
  for (const RequestSeries& series : kernel.series()) {
    requests += static_cast<double>(series.size());
    sectors += static_cast<double>(series.size() * series.sectors_each());
    for (std::uint64_t look = 0; look < looks && series.size() > 0; ++look) {
      const auto page = grid.table->look_up(series.address_of(series.size() * look / looks));
      is_mapped = is_mapped && page;
      if (page && !cores.port.is_own(page->frame))
        far += static_cast<double>(series.size()) / looks;
    }
  }
  is_far = 32 * far > requests;
  outgrows_cache = kernel.bytes > gpu.l2_cache.size;

  const auto blocks = static_cast<double>(grid.blocks);
  const double tags = most_tags_of(cores.attachment);
  // Under ATS, requests that wait share the translations of their pages, so all have to be there.
  const double far_on_an_sm =
      cores.attachment.uses_ats ? 1.3 * gpu.sm.remote_lines : far_margin * tags / gpu.sms;
  const double enough = is_far ? far_on_an_sm * blocks / far
                               : std::max(near_sectors_on_an_sm * blocks / sectors, 3.0);
  blocks_on_an_sm = SmResources::of_sm(gpu.sm).room_for(grid.block_needs);
  if (is_mapped && enough < static_cast<double>(blocks_on_an_sm))
    blocks_on_an_sm = static_cast<std::uint64_t>(std::ceil(enough));

  const double wave = sectors / blocks * static_cast<double>(blocks_on_an_sm * gpu.sms);
  warm_up = waves_to_settle * wave;
  slice = waves_in_a_slice * wave;
  if (is_far) slice = std::max(slice, tag_rounds_in_a_slice * tags * sectors / requests);
  if (2 * far <= requests) allow_for_cache(*this, kernel, gpu.l2_cache);
}

}  // namespace uvasim::gpu
