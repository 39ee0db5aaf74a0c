// Signals without timing. A warp carries its own bulk copies out, before it goes on.

#include "models/hardware/gpu/memory/access_traits.hpp"
#include "models/hardware/gpu/untimed/strand.hpp"

namespace uvasim::gpu {

bool Strand::signal(UntimedBlock& block, unsigned warp) {
  using Kind = simt::Signal::Kind;
  if (block.copies[warp] > 0) return copy_in_bulk(block, warp);
  const std::uint32_t bit = 1U << warp;
  WarpSource& source = block.source->warp(warp);
  const bool has_far_accesses = block.waits[warp] > 0;
  const simt::Signal outcome = source.signal(
      {.may_suspend = (block.impatient & bit) == 0, .has_open_writes = has_far_accesses});
  if (outcome.kind == Kind::suspended) block.suspended |= bit;
  if (outcome.kind == Kind::fault) tally.fault = source.fault();
  if (outcome.kind == Kind::suspended || outcome.kind == Kind::too_early ||
      outcome.kind == Kind::fault)
    return false;
  if (outcome.kind == Kind::copy_groups && outcome.groups.waits && has_far_accesses) return false;
  block.impatient &= ~bit;
  block.suspended &= ~bit;
  if (outcome.kind == Kind::product) memory.work.warpgroup_steps += outcome.count;
  if (outcome.kind != Kind::copies) return true;
  block.copies[warp] = static_cast<std::uint8_t>(outcome.count);
  return copy_in_bulk(block, warp);
}

bool Strand::copy_in_bulk(UntimedBlock& block, unsigned warp) {
  WarpSource& source = block.source->warp(warp);
  const std::uint32_t bit = 1U << warp;
  while (block.copies[warp] > 0) {
    if ((block.awaiting_map & bit) != 0 && block.waits[warp] > 0) return false;
    block.awaiting_map &= ~bit;
    const bool has_begun = (block.begun & bit) != 0;
    block.begun &= ~bit;
    simt::MemoryAccess& access = has_begun ? *block.accesses[warp] : scratch_;
    if (!has_begun) {
      access.clear_notes();
      if (!source.begin_bulk_access(access)) tally.fault = source.fault();
    }
    if (tally.fault) return false;
    if (access.space != simt::Space::global || memory.perform(access)) {
      if (access.returns_data()) source.finish_access(access);
      source.end_bulk_access(access.bulk.copy, 0);
    } else if (is_alone_) {
      if (access.bulk.is_of_map) block.awaiting_map |= bit;
      send_far(block, warp, access);
    } else {
      needs_solitude_ = true;
      keep(block, warp, access);
      return false;
    }
    if (!access.bulk.is_of_map) memory.work.bulk_bytes += bytes_of_lanes(access, access.lanes);
    if (!access.bulk.is_last) continue;
    --block.copies[warp];
    ++memory.work.bulk_copies;
  }
  return true;
}

}  // namespace uvasim::gpu
