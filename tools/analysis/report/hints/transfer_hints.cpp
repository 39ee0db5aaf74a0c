#include <fmt/format.h>

#include <algorithm>

#include "tools/analysis/report/hints/evidence.hpp"

namespace uvasim::report {
namespace {

/// Null if `amount` is zero for all.
template <class Amount>
const BufferCost* buffer_with_most(const Profile& profile, Amount amount) {
  const auto most = std::ranges::max_element(profile.buffers, {}, amount);
  return most != profile.buffers.end() && amount(*most) > 0 ? &*most : nullptr;
}

/// Paid for each transfer, and not for each byte.
bool is_fixed_cost(Limit limit) { return kind_of(limit) >= LimitKind::stall; }

/// The one whose many small copies took the longest, if there is any.
const BufferCost* buffer_with_small_copies(const Profile& profile) {
  constexpr std::uint64_t many = 8;
  constexpr std::uint64_t small = 64 * KiB;
  return buffer_with_most(profile, [](const BufferCost& each) {
    const BufferCost::Use& use = each.use;
    return use.copies >= many && use.copied_bytes < use.copies * small ? use.transfer_time.count()
                                                                       : 0;
  });
}

void examine_detours(Evidence& evidence) {
  using enum Activity;
  const double share = evidence.share_of({copy_to_device, copy_to_host, dma, staging});
  const double between = evidence.share_of({copy_between_devices});
  // The CPU's copying costs nothing while an engine works too, which is when it gets half a share.
  const double copying = evidence.share_of(
      {staging}, [](Limit /*any*/) { return true; }, &Cause::duration);
  double avoidable = std::max(2 * evidence.share_of({staging}) - copying, 0.0);
  if (buffer_with_small_copies(evidence.profile) == nullptr) {
    avoidable += evidence.share_of({copy_to_device, copy_to_host}, is_fixed_cost);
  }
  if (const Counter staged = evidence.result.count("driver.staged_bytes"); staged > 0) {
    // A staged copy holds the host up, so that the next one is submitted late.
    const Counter moved = std::max(staged, evidence.bytes_over_busiest_link());
    const double late = evidence.share_of({waiting}) * ratio_of(staged, moved);
    evidence.add(avoidable + between + late, "Copies are staged",
                 fmt::format("{} went through the driver's staging buffers, and transfers take {} "
                             "of the time. Pin host buffers (memory: pinned, or the design "
                             "uva-pinned); between devices, enable peer access.",
                             format_bytes(staged), percent(share + between)));
  }
  if (const Counter bounced = evidence.result.count("driver.bounced_bytes"); bounced > 0) {
    evidence.add(avoidable, "A device cannot address its buffers",
                 fmt::format("The CPU copied {} through bounce buffers. Give the device more "
                             "address_bits, or let the IOMMU translate (iommu.mode).",
                             format_bytes(bounced)));
  }
}

void examine_copies(Evidence& evidence) {
  using enum Activity;
  const Evidence::Activities over_links{copy_to_device, copy_to_host, copy_between_devices};
  const double copies = evidence.share_of(over_links);
  const double kernels = evidence.share_of({kernel});
  const double overlap = evidence.share_of(evidence.profile.overlap);
  if (overlap < std::min(copies, kernels) / 4) {
    evidence.add(std::min(copies, kernels), "Copies and kernels take turns",
                 fmt::format("Copies take {} of the time and kernels {}, but they overlap for {}. "
                             "Split the work into pieces on several streams, from pinned memory.",
                             percent(copies), percent(kernels), percent(overlap)));
  }

  const BufferCost* buffer = buffer_with_small_copies(evidence.profile);
  if (buffer == nullptr) return;
  const BufferCost::Use& use = buffer->use;
  const double fixed_costs = evidence.share_of(over_links, is_fixed_cost) +
                             evidence.share_of({copy_within_device}, is_fixed_cost) +
                             evidence.share_of({driver_call, waiting});
  evidence.add(
      std::min(evidence.share_of(use.transfer_time), fixed_costs), "Copies are small",
      fmt::format("'{}' was copied {} times, {} at a time on average, which took {}. Each "
                  "copy has a fixed cost, so gather them into larger ones.",
                  buffer->name, with_commas(use.copies),
                  format_bytes(use.copied_bytes / use.copies), format_time(use.transfer_time)));
}

void examine_paging(Evidence& evidence) {
  const BufferCost* buffer = buffer_with_most(
      evidence.profile, [](const BufferCost& each) { return each.use.migrated_bytes; });
  if (buffer == nullptr) return;
  const double faults = evidence.share_of({Activity::faults});
  const double paging = faults + evidence.share_of({Activity::migration});
  const double rounds = ratio_of(buffer->use.migrated_bytes, buffer->bytes);
  if (const Counter evicted = evidence.result.count("driver.evicted_bytes"); evicted > 0) {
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
    evidence.add(
        evidence.share_of({Activity::faults}, is_fixed_cost), "Pages arrive by faults",
        fmt::format("Page faults take {} of the time, and {} was migrated, {} of it for "
                    "'{}'. A prefetch moves the same pages in bulk{}.",
                    percent(faults), format_bytes(evidence.result.count("driver.migrated_bytes")),
                    format_bytes(buffer->use.migrated_bytes), buffer->name,
                    rounds > 0.9 ? ", as the design managed-prefetch does before each launch"
                                 : "; leave out the rest of the buffer"));
  }
}

void examine_page_requests(Evidence& evidence) {
  const double share = evidence.share_of(
      {Activity::faults}, [](Limit limit) { return limit == Limit::page_requests; },
      &Cause::duration);
  evidence.add(share, "Devices ask for pages one at a time",
               fmt::format("For {} of the time a device waits for the OS to map a page that "
                           "nothing had touched. Write the buffers on the CPU first, or use "
                           "larger pages.",
                           percent(share)));
}

void examine_translation(Evidence& evidence) {
  const Cause* worst = nullptr;
  Time waited{};
  for (const TimeShare& share : evidence.result.breakdown) {
    if (is_paging(share.activity)) continue;  // managed memory has only small pages on the host
    for (const Cause& cause : share.causes) {
      if (!is_translation(cause.limit)) continue;
      waited += cause.time;
      if (worst == nullptr || cause.time > worst->time) worst = &cause;
    }
  }
  // The first touch of any page misses, whatever its size.
  if (worst == nullptr || evidence.share_of(waited) < 0.25) return;
  std::string misses;
  for (const HitRate& rate : hit_rates(evidence.result.stats)) {
    const bool is_tlb = rate.part.ends_with("tlb") || rate.part == "atc";
    if (!is_tlb || !is_among(rate.owner, worst->nodes)) continue;
    const bool is_first = misses.empty();
    misses += fmt::format("{} {}{} in {}.{}", is_first ? " No entry was found for" : ",",
                          percent(1 - ratio_of(rate.hits, rate.lookups)),
                          is_first ? " of the lookups" : "", rate.owner, rate.part);
  }
  evidence.add(evidence.share_of(waited), "Accesses wait for translation",
               fmt::format("They do for {} of the time, most of all for {}.{}{} Larger pages "
                           "cover more of the buffers, and so do more entries if pages are used "
                           "again.",
                           percent(evidence.share_of(waited)), worst->description, misses,
                           misses.empty() ? "" : "."));
}

void examine_calls(Evidence& evidence) {
  using enum Activity;
  const auto is_mapping = [](Limit limit) {
    return limit >= Limit::mapping && limit <= Limit::invalidation;
  };
  const double mapping = evidence.share_of({driver_call}, is_mapping);
  evidence.add(mapping, "Allocating is slow",
               fmt::format("Allocating, pinning and freeing memory take {} of the time. Keep "
                           "buffers and use them again, or give them larger pages.",
                           percent(mapping)));

  const std::optional<TimeShare>& limiting = evidence.result.limiting;
  const double calls = limiting && limiting->activity == driver_call
                           ? evidence.share_of(limiting->time)
                           : evidence.share_of({driver_call});
  const double share = std::min(calls + evidence.share_of({waiting}), 1.0) - mapping;
  if (share < 0.3) return;
  evidence.add(share, "The devices wait for the host",
               fmt::format("Driver calls and waits for them set the pace for {} of the time. Give "
                           "each call more work, and synchronise less often.",
                           percent(share)));
}

}  // namespace

void examine_transfers(Evidence& evidence) {
  examine_detours(evidence);
  examine_copies(evidence);
  examine_paging(evidence);
  examine_page_requests(evidence);
  examine_translation(evidence);
  examine_calls(evidence);
}

}  // namespace uvasim::report
