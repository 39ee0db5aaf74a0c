#include "models/hardware/gpu/memory/load_store_unit.hpp"

#include <algorithm>
#include <bit>

#include "models/hardware/gpu/kernels/bank_conflicts.hpp"
#include "models/hardware/gpu/memory/access_traits.hpp"
#include "models/hardware/gpu/settings/warp_policy.hpp"

// From a warp's access to translated lines. line_paths.cpp and served_requests.cpp take them on.
namespace uvasim::gpu {
namespace {

using simt::AccessKind;
using simt::MemoryAccess;

// Local memory's bytes are the executor's. For its timing, each warp has lines out of the way.
constexpr PhysicalAddress local_memory_base{std::uint64_t{1} << 56};
constexpr std::uint64_t local_bytes_per_warp = 64 * MiB;

}  // namespace

LoadStoreUnit::LoadStoreUnit(SharedParts& shared, unsigned sm, AccessListener& listener)
    : desk(&shared.desk),
      pipe(shared, desk),
      port(shared, desk, sm),
      peers_(shared, desk),
      shared_(shared),
      sm_(sm),
      side_(static_cast<std::uint8_t>(sm % shared.settings.l2_cache.partitions)),
      capacity_(shared.settings.sm.accesses_in_flight),
      l1_latency_(shared.cycles(shared.settings.l1_cache.latency)),
      l2_latency_(shared.cycles(shared.settings.l2_cache.latency)),
      tlb_(
          shared, desk, sm, [this](const auto& parked, auto hit) { resume(parked, hit); },
          [this](const auto& parked, PhysicalAddress line) { foresee(parked, line); }),
      accesses_(shared, listener),
      l1_(shared.settings.l1_cache),
      own_lines_(shared.memory),
      remote_(shared, accesses_, l1_) {}

void LoadStoreUnit::start_kernel(std::uint64_t shared_bytes) {
  l1_.reserve_for_shared_memory(shared_bytes);
  invalidate_l1();
}

bool LoadStoreUnit::is_own_business(const MemoryAccess& access, const PageTable& table) {
  if (access.space != simt::Space::global || access.lanes == 0) return true;
  if (is_strong(access)) return false;
  const bool is_write = access.kind == AccessKind::store;
  return std::ranges::all_of(coalesce(access, desk->lines), [&](const LineAccess& part) {
    const std::optional<PhysicalAddress> line = tlb_.peek(table, part.line, is_write);
    return line && shared_.own_memory.contains(*line) &&
           shared_.memory.has_grant(*line, is_write) && !must_go_home(*line);
  });
}

LoadStoreUnit::Issued LoadStoreUnit::issue(MemoryAccess& access, const AccessInFlight& opened,
                                           Cycle cycle) {
  const bool is_global = access.space == simt::Space::global;
  if (access.lanes == 0) return {cycle + 1};
  if (!is_global && access.space != simt::Space::local) return {time_within_sm(access, cycle)};

  const AccessIndex index = accesses_.open(opened);
  if (is_global) {
    issue_global(index, access, *opened.table, cycle);
  } else {
    issue_local(index, access, cycle);
  }

  const AccessInFlight& entry = accesses_[index];
  if (entry.open_lines == 0) {
    accesses_.discard(index);
    return {entry.done};
  }
  if (entry.must_be_kept) accesses_.keep(index, access);
  return {entry.done, index, entry.parked_lines > 0, !entry.must_be_kept};
}

void LoadStoreUnit::issue_global(AccessIndex index, MemoryAccess& access, const PageTable& table,
                                 Cycle cycle) {
  const bool is_write = access.kind == AccessKind::store || is_atomic(access);
  Counter sectors = 0;
  const std::span<const LineAccess> parts = coalesce(access, desk->lines);
  last_lines_ = parts.size();
  const Cycle start =
      access.bulk.copy != 0 ? cycle : pipe.occupy_l1(cycle, passes_of(access, parts));
  // All lines are translated first, so that the host fetches their bytes and tags side by side.
  simt::LaneMask translated = 0;
  for (std::size_t place = 0; place < parts.size(); ++place) {
    const LineAccess& part = parts[place];
    sectors += sector_count(part.sectors);
    if (const auto hit = tlb_.look_up(table, part.line, is_write, start)) {
      desk->translated[place].address = hit->address;  // copied whole, it would stall the host
      desk->translated[place].ready = hit->ready;
      translated |= 1U << place;
      warm(part, hit->address);
    } else if (access.kind != AccessKind::prefetch) {
      AccessInFlight& entry = accesses_[index];
      ++entry.open_lines;
      if (entry.parked_lines++ == 0) ++shared_.counters.parked_accesses;
      entry.must_be_kept = true;
      tlb_.park(table, {index, part, start, is_write});
    }
  }
  for_each_bit(translated, [&](unsigned place) {
    commit(index, access, parts[place], desk->translated[place]);
  });
  simt::Work& work = *accesses_[index].work;
  if (access.kind != AccessKind::prefetch)
    (!is_write           ? work.load_sectors
     : is_atomic(access) ? work.atomic_sectors
                         : work.store_sectors) += sectors;
  if (RegionSet* regions = accesses_[index].regions) {
    for (const LineAccess& part : parts) regions->add(part.line.value);
  }
  if (access.kind == AccessKind::load) desk->counters.global_load_sectors += sectors;
  if (access.kind == AccessKind::store) desk->counters.global_store_sectors += sectors;
}

// L1's data lie in the banks of shared memory.
unsigned LoadStoreUnit::passes_of(const MemoryAccess& access,
                                  std::span<const LineAccess> parts) const {
  const SmSettings& sm = shared_.settings.sm;
  const auto lines = static_cast<unsigned>(parts.size());
  const unsigned for_data =
      lines == 1 || parts[0].is_contiguous
          ? access.lane_bytes / 4U
          : bank_passes(offsets_of(access), access.lanes, access.lane_bytes, false);
  return std::max({sm.address_passes, (lines + sm.l1_lookups - 1) / sm.l1_lookups, for_data});
}

// The lanes' words are interleaved, so that lanes at the same offset share a line.
void LoadStoreUnit::issue_local(AccessIndex index, const MemoryAccess& access, Cycle cycle) {
  const PhysicalAddress base =
      local_memory_base +
      (std::uint64_t{sm_} * max_sm_warps + accesses_[index].warp) * local_bytes_per_warp;
  const std::uint64_t words = ceil_div(access.lane_bytes, 4);
  Cycle start = cycle;
  unsigned lookups = 0;
  for (simt::LaneMask left = access.lanes; left != 0;) {
    const std::uint64_t word = access.addresses[std::countr_zero(left)] / 4;
    LineRequest request{.index = index};
    unsigned bytes = 0;
    for_each_bit(left, [&](unsigned lane) {
      if (access.addresses[lane] / 4 != word) return;
      request.sectors |= 1U << lane / 8;
      bytes += std::min<unsigned>(access.lane_bytes, 4);
      left &= ~(1U << lane);
    });
    const bool starts_passes = lookups++ % shared_.settings.sm.l1_lookups == 0;
    if (starts_passes) start = pipe.occupy_l1(cycle, static_cast<unsigned>(words));
    request.departure = start;
    for (std::uint64_t next = 0; next < words; ++next) {
      request.line = base + (word + next) * line_bytes;
      if (access.kind == AccessKind::store) {
        make_store(request, bytes);
        store_through_l1(request);
      } else {
        load_through_l1(request);
      }
    }
  }
}

Cycle LoadStoreUnit::time_within_sm(const MemoryAccess& access, Cycle cycle) {
  if (access.space == simt::Space::constant) return pipe.occupy(cycle, 1) + l1_latency_;
  const simt::LaneMask own = access.lanes & ~access.peer_lanes;
  const Cycle at_peers = access.peer_lanes != 0 ? peers_.access(access, cycle) : cycle;
  if (own == 0) return at_peers;
  return std::max(at_peers,
                  pipe.access_shared(cycle, bank_passes(offsets_of(access), own, access.lane_bytes,
                                                        is_atomic(access))));
}

void LoadStoreUnit::foresee(const SmTlb::ParkedLine& parked, PhysicalAddress line) {
  warm(parked.part, line);
  const MemoryAccess& access = accesses_.kept(parked.access);
  const auto lane = static_cast<unsigned>(std::countr_zero(parked.part.lanes));
  fetch_early(&access);
  fetch_early(&access.addresses[lane]);
  fetch_early(&access.data[lane * sizeof(std::uint32_t)]);  // as most lanes are a word wide
}

void LoadStoreUnit::resume(const SmTlb::ParkedLine& parked, std::optional<SmTlb::Hit> hit) {
  shared_.stir(sm_);
  if (hit) {
    commit(parked.access, accesses_.kept(parked.access), parked.part, *hit);
    commit_stores();
  } else {
    accesses_.report_fault(parked.access, parked.part.lanes, FaultKind::illegal_address,
                           "the GPU has no mapping for it");
  }
  accesses_.unpark_line(parked.access);
  accesses_.close_line(parked.access, hit ? hit->ready : parked.since);
}

}  // namespace uvasim::gpu
