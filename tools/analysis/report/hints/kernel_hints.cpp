#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "sim/base/text.hpp"
#include "sim/ptx/simt/lanes.hpp"
#include "tools/analysis/report/hints/evidence.hpp"

namespace uvasim::report {
namespace {

constexpr double notable_waste = 0.25;

/// ", most of all at scan.cu:12", or nothing for a kernel that has no lines.
template <class Amount>
std::string worst_line(const KernelCost& kernel, Amount amount) {
  const auto line = std::ranges::max_element(kernel.lines, {}, amount);
  if (line == kernel.lines.end()) return "";
  if (line->source_file.empty())
    return fmt::format(", most of all at {}:{}", kernel.ptx_file, line->ptx_line);
  return fmt::format(", most of all at {}:{}",
                     std::filesystem::path(line->source_file).filename().string(),
                     line->source_line);
}

// What each piece of advice can relieve.
bool is_for_bytes(Limit limit) {
  const LimitKind kind = kind_of(limit);
  if (kind == LimitKind::pipeline) return limit == Limit::shared_memory || limit == Limit::l2_path;
  return kind != LimitKind::service && kind != LimitKind::stall;
}
bool is_for_banks(Limit limit) {
  return limit == Limit::shared_memory || limit == Limit::sm_latency;
}
bool is_for_lanes(Limit limit) {
  return kind_of(limit) != LimitKind::service && kind_of(limit) != LimitKind::stall;
}
bool is_for_sms(Limit limit) {
  return kind_of(limit) == LimitKind::pipeline || kind_of(limit) >= LimitKind::round_trip ||
         limit == Limit::sm_accesses;
}

void examine(const KernelCost& kernel, Evidence& evidence) {
  const KernelCost::Use& use = kernel.use;
  // A kernel's own time includes that in which it stood still for page faults.
  Time all{};
  for (const KernelCost& each : evidence.profile.kernels) all += each.use.time;
  const auto share = [&](bool (*is_relieved)(Limit)) {
    return evidence.share_of({Activity::kernel}, is_relieved) * fraction_of(use.time, all);
  };

  if (const double waste = ratio_of(use.sectors.excess, use.sectors.all); waste >= notable_waste) {
    evidence.add(
        share(is_for_bytes), "Accesses are scattered in " + kernel.name,
        fmt::format("{} of its {} sectors are beyond what adjacent addresses would need{}. "
                    "Let neighbouring threads use neighbouring elements.",
                    percent(waste), with_commas(use.sectors.all),
                    worst_line(kernel, [](const LineCost& line) { return line.sectors.excess; })));
  }

  std::uint64_t conflicts = 0;
  for (const LineCost& line : kernel.lines) conflicts += line.bank_conflicts;
  if (const double waste = ratio_of(conflicts, use.shared_passes); waste >= notable_waste) {
    evidence.add(share(is_for_banks), "Banks conflict in " + kernel.name,
                 fmt::format("{} of its {} passes over shared memory are for conflicts{}. Pad the "
                             "rows of the array, or change its stride.",
                             percent(waste), with_commas(use.shared_passes),
                             worst_line(kernel, &LineCost::bank_conflicts)));
  }

  const double lanes = ratio_of(use.thread_instructions, use.warp_instructions);
  if (lanes > 0 && lanes < 0.6 * simt::warp_size) {
    evidence.add(share(is_for_lanes), "Lanes are idle in " + kernel.name,
                 fmt::format("On average {:.1f} of a warp's 32 lanes are active. Give a block a "
                             "multiple of 32 threads, and let neighbours take the same branches.",
                             lanes));
  }

  // A profile does not say how many blocks a kernel had.
  if (use.launches > 0 && use.blocks > 0 && use.blocks / use.launches < kernel.sms / 2) {
    evidence.add(share(is_for_sms), "SMs are idle in " + kernel.name,
                 fmt::format("A launch has {} on average, and the GPU has {} SMs. Use more blocks, "
                             "or run kernels side by side on several streams.",
                             count_of(use.blocks / use.launches, "block"), kernel.sms));
  }
}

void examine_remote_use(const BufferCost& buffer, Evidence& evidence) {
  constexpr std::uint64_t sector_bytes = 32;
  const double rounds = ratio_of(buffer.use.remote_sectors * sector_bytes, buffer.bytes);
  std::uint64_t all = 0;
  for (const KernelCost& kernel : evidence.profile.kernels) all += kernel.use.sectors.all;
  const std::uint64_t over_links = evidence.bytes_over_busiest_link();
  std::uint64_t all_bytes = 0;
  for (const BufferCost& each : evidence.profile.buffers) {
    if (each.use.remote_sectors > 0) all_bytes += each.bytes;
  }
  // Caches may have kept the repeats off the links.
  if (rounds < 2 || over_links < 2 * all_bytes) return;
  evidence.add(
      evidence.share_of({Activity::kernel}, is_for_bytes) *
          ratio_of(buffer.use.remote_sectors, all),
      fmt::format("'{}' is used in place again and again", buffer.name),
      fmt::format("Kernels went over its {} {:.1f} times while it lay in another "
                  "processor's memory, and {} crossed the busiest link. One copy to the GPU "
                  "would move less.",
                  format_bytes(buffer.bytes), rounds, format_bytes(over_links)));
}

}  // namespace

void examine_kernels(Evidence& evidence) {
  for (const KernelCost& kernel : evidence.profile.kernels) examine(kernel, evidence);
  for (const BufferCost& buffer : evidence.profile.buffers) examine_remote_use(buffer, evidence);
}

}  // namespace uvasim::report
