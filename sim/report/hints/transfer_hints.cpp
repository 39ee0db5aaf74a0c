#include <fmt/format.h>

#include <algorithm>

#include "sim/report/hints/evidence.hpp"

namespace uvasim::report {
namespace {

/// Null if `amount` is zero for all.
template <class Amount>
const BufferCost* buffer_with_most(const Profile& profile, Amount amount) {
  const auto most = std::max_element(
      profile.buffers.begin(), profile.buffers.end(),
      [&](const BufferCost& a, const BufferCost& b) { return amount(a) < amount(b); });
  return most != profile.buffers.end() && amount(*most) > 0 ? &*most : nullptr;
}

void examine_detours(Evidence& evidence) {
  const double share = evidence.share_of("copies") + evidence.share_of("the CPU's copies") +
                       evidence.share_of("DMA");
  if (const Counter staged = evidence.count("driver.staged_bytes"); staged > 0) {
    evidence.add(share, "Copies are staged",
                 fmt::format("{} went through the driver's staging buffers, and transfers take {} "
                             "of the time. Pin host buffers (memory: pinned, or the design "
                             "uva-pinned); between devices, enable peer access.",
                             format_bytes(staged), percent(share)));
  }
  if (const Counter bounced = evidence.count("driver.bounced_bytes"); bounced > 0) {
    evidence.add(share, "A device cannot address its buffers",
                 fmt::format("The CPU copied {} through bounce buffers. Give the device more "
                             "address_bits, or let the IOMMU translate (iommu.mode).",
                             format_bytes(bounced)));
  }
}

void examine_copies(Evidence& evidence) {
  const double copies = evidence.share_of("copies to") + evidence.share_of("copies between");
  const double kernels = evidence.share_of("kernels");
  const double overlap = fraction_of(evidence.profile.overlap, evidence.result.time);
  if (overlap < std::min(copies, kernels) / 4) {
    evidence.add(std::min(copies, kernels), "Copies and kernels take turns",
                 fmt::format("Copies take {} of the time and kernels {}, but they overlap for {}. "
                             "Split the work into pieces on several streams, from pinned memory.",
                             percent(copies), percent(kernels), percent(overlap)));
  }

  constexpr std::uint64_t many = 8;
  constexpr std::uint64_t small = 64 * KiB;
  const BufferCost* buffer = buffer_with_most(evidence.profile, [](const BufferCost& each) {
    const BufferCost::Use& use = each.use;
    return use.copies >= many && use.copied_bytes < use.copies * small ? use.transfer_time.count()
                                                                       : 0;
  });
  if (buffer == nullptr) return;
  const BufferCost::Use& use = buffer->use;
  evidence.add(
      fraction_of(use.transfer_time, evidence.result.time), "Copies are small",
      fmt::format("'{}' was copied {} times, {} at a time on average, which took {}. Each "
                  "copy has a fixed cost, so gather them into larger ones.",
                  buffer->name, with_commas(use.copies),
                  format_bytes(use.copied_bytes / use.copies), format_time(use.transfer_time)));
}

void examine_paging(Evidence& evidence) {
  const BufferCost* buffer = buffer_with_most(
      evidence.profile, [](const BufferCost& each) { return each.use.migrated_bytes; });
  if (buffer == nullptr) return;
  const double faults = evidence.share_of("page faults");
  const double paging = faults + evidence.share_of("prefetches");
  const double rounds = ratio_of(buffer->use.migrated_bytes, buffer->bytes);
  if (const Counter evicted = evidence.count("driver.evicted_bytes"); evicted > 0) {
    evidence.add(paging, "The data does not fit the GPU",
                 fmt::format("{} was evicted to make room, '{}' was migrated {:.1f} times over, "
                             "and paging takes {} of the time. Work on pieces that fit, or try "
                             "another driver.eviction.",
                             format_bytes(evicted), buffer->name, rounds, percent(paging)));
  } else if (rounds > 2.5) {
    evidence.add(
        paging, "Pages go back and forth",
        fmt::format("'{}' was migrated {:.1f} times over, and paging takes {} of the time. "
                    "Advise read_mostly or a preferred_location, or keep it pinned.",
                    buffer->name, rounds, percent(paging)));
  } else {
    evidence.add(faults, "Pages arrive by faults",
                 fmt::format("Page faults take {} of the time, and {} was migrated, {} of it for "
                             "'{}'. A prefetch moves the same pages in bulk, as the design "
                             "managed-prefetch does before each launch.",
                             percent(faults), format_bytes(evidence.count("driver.migrated_bytes")),
                             format_bytes(buffer->use.migrated_bytes), buffer->name));
  }
}

void examine_translation(Evidence& evidence) {
  constexpr std::string_view suffix = ".translating_ns";
  std::string_view slowest;
  Time waited{};
  for (const Statistic& statistic : evidence.result.stats) {
    if (!statistic.name.ends_with(suffix)) continue;
    const Time time = from_nanoseconds(std::get<double>(statistic.value));
    if (time <= waited) continue;
    waited = time;
    slowest = std::string_view(statistic.name).substr(0, statistic.name.size() - suffix.size());
  }
  // Walks overlap with other work, so it takes a large share to mean anything.
  const double share = fraction_of(waited, evidence.result.time);
  if (share < 0.4) return;
  std::string misses;
  for (const HitRate& rate : hit_rates(evidence.result.stats)) {
    const std::string name = rate.owner + "." + rate.part;
    if (name != slowest && (rate.owner != slowest || !name.ends_with("tlb"))) continue;
    misses = fmt::format(", and {} of the lookups in {} found no entry",
                         percent(1 - ratio_of(rate.hits, rate.lookups)), name);
  }
  evidence.add(share, "Accesses wait for translation",
               fmt::format("Some access waited at {} for {} of the time{}. Larger pages or more "
                           "entries cover more of the buffers.",
                           slowest, percent(share), misses));
}

void examine_calls(Evidence& evidence) {
  const double share =
      evidence.share_of("driver calls") + evidence.share_of("waits for the driver");
  if (share < 0.3) return;
  evidence.add(share, "The devices wait for the host",
               fmt::format("For {} of the time nothing goes on but driver calls and waits. Give "
                           "each call more work, and synchronise less often.",
                           percent(share)));
}

}  // namespace

void examine_transfers(Evidence& evidence) {
  examine_detours(evidence);
  examine_copies(evidence);
  examine_paging(evidence);
  examine_translation(evidence);
  examine_calls(evidence);
}

}  // namespace uvasim::report
