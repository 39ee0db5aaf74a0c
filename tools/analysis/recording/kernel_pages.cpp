#include "tools/analysis/recording/kernel_pages.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "models/driver/driver.hpp"
#include "models/hardware/gpu/kernels/footprint_kernel.hpp"
#include "models/hardware/gpu/kernels/forwarding_sources.hpp"
#include "models/hardware/gpu/settings/gpu_settings.hpp"
#include "sim/ptx/inspect/plain_names.hpp"

namespace uvasim::frontend {
namespace {

constexpr std::uint32_t recent_requests = 512;
constexpr std::size_t most_ranges_of_a_part = 256;

constexpr double least_share = 1e-5;  // that is written

class PageWatcher final : public gpu::WatchingKernel {
 public:
  PageWatcher(gpu::KernelSource& inner, std::shared_ptr<KernelPages> pages)
      : WatchingKernel(inner), pages_(std::move(pages)) {}

  bool wants_loads() const override { return true; }
  void take(std::span<const simt::Request> requests) override { pages_->take(requests); }

 private:
  std::shared_ptr<KernelPages> pages_;
};

}  // namespace

KernelPages::KernelPages(const RecordedAgent& agent, driver::Driver& driver,
                         const gpu::KernelSource& kernel, std::vector<simt::LineFilter>& filters)
    : agent_(agent),
      driver_(driver),
      filters_(filters),
      name_(ptx::plain_name(kernel.shape().name)),
      start_(driver.context.events().now()),
      place_(agent.rows.keep_place(agent.stream)) {
  filters.resize(driver.hardware.kernels(agent.device.value_or(0))->gpu_settings().sms);
  std::ranges::for_each(filters, &simt::LineFilter::clear);
  if (kernel.footprint() != nullptr) given_ = kernel.footprint()->given;
}

std::unique_ptr<gpu::KernelSource> KernelPages::watch(gpu::KernelSource& kernel) {
  return given_ ? nullptr : std::make_unique<PageWatcher>(kernel, shared_from_this());
}

KernelPages::Region& KernelPages::region_of(std::uint64_t key) {
  auto& [known, region] = latest_[(key / region_bytes * 3 + key) % latest_.size()];
  if (region == nullptr || known != key) region = &regions_[known = key];
  return *region;
}

void KernelPages::take(std::span<const simt::Request> requests) {
  for (simt::Request request : requests) {
    if (request.is_cached && !filters_[request.sm].pass(request)) continue;
    const auto kind = static_cast<std::uint64_t>(std::min(request.kind, simt::AccessKind::atomic));
    Page& page = region_of(round_down(request.address, region_bytes) +
                           kind)[request.address % region_bytes / base_page_size];
    page.lines |= 1U << request.address % base_page_size / gpu::line_bytes;
    ++page.requests;
    page.bytes += request.bytes;
    ++clock_;
    if (clock_ - std::exchange(page.last_use, clock_) > recent_requests) ++page.jumps;
  }
}

bool KernelPages::finish() {
  const auto& spaces = driver_.processes[agent_.process].memory.spaces();
  std::vector<RecordedRow> rows{
      {.stream = agent_.stream, .device = agent_.device, .op = "touch", .name = name_}};
  // By address, so that a recording repeats.
  std::map<std::pair<std::uint64_t, simt::AccessKind>, std::pair<driver::AllocationPtr, Part>>
      parts;
  bool is_local = true;
  std::optional<driver::Place> place;
  std::uint64_t placed = 0;
  for (const auto& [key, region] : regions_) {
    for (std::size_t index = 0; index < region.size(); ++index) {
      const Page& page = region[index];
      if (page.lines == 0) continue;
      const std::uint64_t page_start = round_down(key, region_bytes) + index * base_page_size;
      const std::uint64_t first =
          page_start +
          std::uint64_t{gpu::line_bytes} * static_cast<unsigned>(std::countr_zero(page.lines));
      const std::uint64_t end = page_start + std::uint64_t{gpu::line_bytes} *
                                                 static_cast<unsigned>(std::bit_width(page.lines));
      if (!place || place->offset + (first - placed) >= place->allocation->bytes())
        place = spaces.find({agent_.device, {placed = first}});
      if (!place) continue;  // the kernel has faulted there
      const driver::Allocation& allocation = *place->allocation;
      const std::uint64_t offset = place->offset + (first - placed);
      auto& [owner, part] =
          parts[{placed - place->offset, static_cast<simt::AccessKind>(key % region_bytes)}];
      if (!owner) owner = place->allocation;
      is_local = is_local && allocation.owner() == agent_.device;
      if (part.ranges.empty() ||
          part.ranges.back().second + base_page_size <= offset - first % base_page_size)
        part.ranges.emplace_back(offset, 0);
      part.ranges.back().second = std::min(offset + (end - first), allocation.bytes());
      part.lines += static_cast<unsigned>(std::popcount(page.lines));
      part.sum = {0, 0, part.sum.requests + page.requests, part.sum.bytes + page.bytes,
                  part.sum.jumps + page.jumps};
    }
  }
  for (auto& [key, entry] : parts) add_rows(entry.first, key.second, std::move(entry.second), rows);

  const gpu::GpuSettings& gpu = driver_.hardware.kernels(agent_.device.value_or(0))->gpu_settings();
  const bool has_time = is_local && !driver_.context.functional();
  Time time =
      has_time
          ? driver_.context.events().now() - start_ - gpu.launch.start_latency.time(gpu.clock) -
                gpu.launch.block_latency.time(gpu.clock) - gpu.launch.end_latency.time(gpu.clock)
          : Time::zero();
  if (given_) {
    time = given_->least_time;
    for (const gpu::Footprint::Part& part : given_->parts) {
      for (const gpu::Footprint::Range& range : part.ranges) {
        rows.push_back(
            {.stream = agent_.stream,
             .device = agent_.device,
             .op = op_for(part.kind),
             .addresses = {agent_.rows.address_of(agent_.process, {agent_.device, range.start})},
             .bytes = range.bytes,
             .use = {{part.kind, part.is_random, part.request_bytes,
                      std::max(part.share, least_share), part.fetches}}});
      }
    }
  }
  rows.front().duration_ns = static_cast<std::uint64_t>(std::max(time, Time::zero()) / 1ns);
  agent_.rows.fill(place_, rows);
  return has_time || given_;
}

// Requests have one size here, so their number is what keeps their bytes the same.
void KernelPages::add_rows(const driver::AllocationPtr& allocation, simt::AccessKind kind,
                           Part part, std::vector<RecordedRow>& rows) {
  for (std::uint64_t gap = 4 * base_page_size; part.ranges.size() > most_ranges_of_a_part;
       gap *= 2) {
    decltype(part.ranges) joined;
    for (const auto& range : part.ranges) {
      if (joined.empty() || range.first - joined.back().second > gap) joined.push_back(range);
      joined.back().second = range.second;
    }
    part.ranges = std::move(joined);
  }
  std::uint64_t lines = 0;
  for (const auto& [first, end] : part.ranges) lines += ceil_div(end - first, gpu::line_bytes);
  const double mean = static_cast<double>(part.sum.bytes) / static_cast<double>(part.sum.requests);
  const double unit = kind == simt::AccessKind::load ? gpu::sector_bytes
                      : kind == simt::AccessKind::atomic
                          ? 4
                          : std::bit_floor(static_cast<unsigned>(std::min(mean, 16.0)));
  const double size = unit * std::max(std::round(mean / unit), 1.0);
  const trace::FootprintRow::Use use{
      kind, 4 * part.sum.jumps > 3 * part.sum.requests, static_cast<std::uint32_t>(size),
      std::clamp(static_cast<double>(part.lines) / static_cast<double>(lines), least_share, 1.0),
      std::max(static_cast<double>(part.sum.bytes) / size / static_cast<double>(part.lines), 1.0)};
  for (const auto& [first, end] : part.ranges) {
    rows.push_back({.stream = agent_.stream,
                    .device = agent_.device,
                    .op = op_for(kind),
                    .addresses = {agent_.rows.address_of({allocation, first})},
                    .bytes = end - first,
                    .use = use});
  }
}

}  // namespace uvasim::frontend
