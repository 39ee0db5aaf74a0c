#include <algorithm>

#include "models/hardware/gpu/memory/access_traits.hpp"
#include "models/hardware/gpu/memory/load_store_unit.hpp"

// Where a translated line goes: through L1, to L2, or to another device.
namespace uvasim::gpu {

using Purpose = LineRequest::Purpose;
using simt::AccessKind;
using simt::MemoryAccess;

void LoadStoreUnit::commit(AccessIndex index, MemoryAccess& access, const LineAccess& part,
                           SmTlb::Hit where) {
  if (!shared_.own_memory.contains(where.address)) {
    commit_remote(index, access, part, where);
    return;
  }
  LineRequest request{.line = where.address,
                      .departure = where.ready,
                      .index = index,
                      .lanes = part.lanes,
                      .type = is_atomic(access) ? AccessType::atomic : AccessType::read,
                      .sectors = part.sectors};
  if (access.kind == AccessKind::store) make_store(request, bytes_of_lanes(access, part.lanes));
  if (is_strong(access) || must_go_home(where.address)) {
    ++all_requests_to_home_;
    ++requests_to_home(where.address);
    accesses_[index].must_be_kept = true;
    request.purpose = Purpose::act_at_home;
    request.l1_slot = shared_.mmu.uses().begin();
    send(request, is_atomic(access) ? &access : nullptr);
    return;
  }
  own_lines_.move(access, part, where.address);
  if (access.bulk.copy != 0) {
    send(request);
  } else if (may_use_l1(access)) {
    load_through_l1(request);
  } else if (access.kind == AccessKind::store) {
    access.bypasses_l1 ? buffer_store(request) : store_through_l1(request);
  } else {
    send(request);
  }
}

void LoadStoreUnit::commit_remote(AccessIndex index, MemoryAccess& access, const LineAccess& part,
                                  SmTlb::Hit where) {
  if (access.kind == AccessKind::prefetch) return;
  accesses_[index].work->remote_sectors += sector_count(part.sectors);
  shared_.has_left_device = true;
  RemoteLines::Line line{access, part, where.address};
  accesses_[index].done = std::max(accesses_[index].done, where.ready + l1_latency_);
  if (remote_.pass_l1(index, line)) return;
  LineRequest request{.line = where.address,
                      .departure = where.ready,
                      .purpose = Purpose::leave_device,
                      .sectors = line.part.sectors};
  if (access.kind == AccessKind::store) make_store(request, bytes_of_lanes(access, part.lanes));
  const bool may_wait =
      access.kind == AccessKind::store && !is_strong(access) && !access.keeps_bytes;
  if (!may_wait) {
    port.release(request.line, request.departure);
  } else if (const LineRequest* held = port.join(request)) {
    return remote_.join(held->index, index, line);
  }
  request.index = remote_.open(index, line);
  if (may_wait) return port.hold(request);
  const unsigned sectors = sector_count(request.sectors);
  port.push(request, access.kind == AccessKind::load ? 0 : sectors,
            access.returns_data() ? sectors : 0);
}

void LoadStoreUnit::load_through_l1(LineRequest request) {
  HitCounters& counters = desk->counters.l1_cache;
  const L1Cache::Slot slot = l1_.place(request.line);
  L1Cache::Line& line = l1_[slot];
  Cycle& done = accesses_[request.index].done;
  done = std::max({done, request.departure + l1_latency_, line.filled_at});

  request.l1_slot = static_cast<std::uint16_t>(slot);
  request.sectors &= ~line.sectors;
  if (request.sectors != 0) {
    ++counters.misses;
    ++line.open_fills;
    pipe.add_fill(sector_count(request.sectors));
    line.sectors |= request.sectors;
    request.purpose = Purpose::fill;
    send(request);
  } else if (line.open_fills > 0) {
    ++counters.merged;
    request.purpose = Purpose::await_fill;
    send(request);
  } else {
    ++(line.filled_at > request.departure + l1_latency_ ? counters.merged : counters.hits);
  }
}

void LoadStoreUnit::store_through_l1(const LineRequest& request) {
  if (request.type == AccessType::write) l1_[l1_.place(request.line)].sectors |= request.sectors;
  buffer_store(request);
}

void LoadStoreUnit::buffer_store(const LineRequest& request) {
  AccessInFlight& entry = accesses_[request.index];
  if (const LineRequest* held = port.join(request)) {
    entry.done = std::max(entry.done, held->departure + l2_latency_);
    return;
  }
  ++entry.open_lines;
  port.hold(request);
}

// The mask of several atomics' places takes a flit of its own.
void LoadStoreUnit::send(const LineRequest& request, const MemoryAccess* atomic) {
  AccessInFlight& entry = accesses_[request.index];
  ++entry.open_lines;
  const unsigned sectors = sector_count(request.sectors);
  if (request.type == AccessType::read && entry.bulk.copy != 0) return port.pass(request);
  if (request.type == AccessType::read) return port.push(request, 0, sectors);
  if (atomic == nullptr) return port.push(request, flits_of_store(request), 0);
  const unsigned bytes = entry.is_combined ? 0 : operand_bytes(*atomic, request.lanes);
  const unsigned flits = std::max(bytes / sector_bytes, sectors);
  port.push(request, flits + (flits > 1 ? 1 : 0), atomic->returns_data() ? sectors : 0);
}

}  // namespace uvasim::gpu
