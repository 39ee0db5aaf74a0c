#include "models/hardware/gpu/memory/remote_lines.hpp"

#include <cstring>
#include <utility>

#include "models/hardware/gpu/memory/access_traits.hpp"
#include "sim/base/fetch_early.hpp"

namespace uvasim::gpu {
namespace {

/// Takes from `part` the lanes that lie in `sectors`.
LineAccess split_off(const simt::MemoryAccess& access, LineAccess& part, unsigned sectors) {
  if ((part.sectors & ~sectors) == 0) return std::exchange(part, {});
  LineAccess taken{part.line, 0, static_cast<std::uint8_t>(part.sectors & sectors)};
  for_each_bit(part.lanes, [&](unsigned lane) {
    if ((sectors >> access.addresses[lane] % line_bytes / sector_bytes & 1U) != 0)
      taken.lanes |= simt::LaneMask{1} << lane;
  });
  part = {part.line, part.lanes & ~taken.lanes, static_cast<std::uint8_t>(part.sectors & ~sectors)};
  return taken;
}

}  // namespace

RemoteLines::RemoteLines(SharedParts& shared, AccessTable& accesses, L1Cache& l1)
    : shared_(shared),
      accesses_(accesses),
      l1_(l1),
      on_chip_latency_(shared.cycles(shared.settings.l2_cache.latency)) {}

bool RemoteLines::pass_l1(AccessIndex index, Line& line) {
  if (!may_use_l1(line.access)) {
    // Whatever this writes or sees, a later load must not see anything older.
    const auto slot = l1_.has_held_bytes() ? l1_.find(line.address) : std::nullopt;
    if (!slot || line.access.keeps_bytes) return false;
    if (line.access.kind == simt::AccessKind::store && !is_strong(line.access) &&
        l1_[*slot].fetch == 0) {
      store_lanes(line.access, line.part, l1_.bytes(*slot).data());
    } else {
      l1_[*slot] = {};
    }
    return false;
  }
  const L1Cache::Slot slot = line.slot.emplace(l1_.place_with_bytes(line.address));
  HitCounters& counters = shared_.counters.l1_cache;
  if ((line.part.sectors & l1_[slot].sectors) != 0) {
    load_lanes(line.access, split_off(line.access, line.part, l1_[slot].sectors),
               l1_.bytes(slot).data());
  }
  Counter* outcome = &counters.hits;
  for (std::uint32_t fetch = l1_[slot].fetch; fetch != 0 && line.part.sectors != 0;
       fetch = transfers_[fetch - 1].earlier_fetch) {
    Transfer& transfer = transfers_[fetch - 1];
    if ((line.part.sectors & transfer.asker.part.sectors) == 0) continue;
    open_line(index, line);
    transfer.riders.push_back(
        {index, split_off(line.access, line.part, transfer.asker.part.sectors)});
    outcome = &counters.merged;
  }
  ++(line.part.sectors == 0 ? *outcome : counters.misses);
  return line.part.sectors == 0;
}

inline void RemoteLines::open_line(AccessIndex index, const Line& line) {
  ++accesses_[index].open_lines;
  accesses_[index].must_be_kept = true;
  if (line.access.kind != simt::AccessKind::load) accesses_.note_remote_write(index);
}

void RemoteLines::join(TransferIndex transfer, AccessIndex index, const Line& line) {
  open_line(index, line);
  Transfer& joined = transfers_[transfer];
  store_lanes(line.access, line.part, joined.bytes.data());
  joined.stored |= bytes_of(line.access, line.part);
  joined.riders.push_back({index, line.part});
}

RemoteLines::TransferIndex RemoteLines::open(AccessIndex index, const Line& line) {
  const auto& [access, part, address, slot] = line;
  open_line(index, line);
  const TransferIndex number = transfers_.take();
  Transfer& transfer = transfers_[number];
  transfer.line = address;
  shared_.remote.warm(address);
  transfer.asker = {index, part};
  shared_.unanswered_sectors += sector_count(part.sectors);
  transfer.slot.reset();  // copied whole, it would stall the host
  transfer.ticket = shared_.mmu.uses().begin();
  transfer.kind = access.kind;
  transfer.keeps_bytes = access.keeps_bytes;
  transfer.status = pcie::BusStatus::done;
  if (slot)
    transfer.earlier_fetch = std::exchange(l1_[transfer.slot.emplace(*slot)].fetch, number + 1);
  if (access.kind == simt::AccessKind::store) {
    store_lanes(access, part, transfer.bytes.data());
    transfer.stored = bytes_of(access, part);
  }
  shared_.mmu.count_remote_accesses(*accesses_[index].table, part.line);
  return number;
}

void RemoteLines::send(TransferIndex index, Time time) {
  Transfer& transfer = transfers_[index];
  const simt::MemoryAccess& access = *(transfer.access = &accesses_.kept(transfer.asker.access));
  transfer.lane_bytes = access.lane_bytes;
  RemotePort::Piece piece{.sender = this,
                          .sm = this,
                          .ready = time,
                          .transfer = index,
                          .is_write = transfer.kind == simt::AccessKind::store,
                          .moves_bytes = !transfer.keeps_bytes,
                          .is_signal = is_strong(access) && access.scope == simt::Scope::system,
                          .record = reinterpret_cast<const std::byte*>(&transfer)};
  if (!piece.is_write) {
    transfer.open_requests = 1;
    piece.part = span_of(transfer.asker.part.sectors);
    if (!is_atomic(access) || shared_.remote.has_atomics_for(transfer.line))
      return shared_.remote_atomics.add(transfer.line, piece);
    return shared_.remote_atomics.add_atomic(transfer.line, piece,
                                             bytes_of(access, transfer.asker.part),
                                             passes_of(access, transfer.asker));
  }
  shared_.remote.cut(transfer.line, transfer.stored, time, [&](LinePiece part, Time ready) {
    ++transfer.open_requests;
    piece.part = part;
    piece.ready = ready;
    shared_.remote_atomics.add(transfer.line, piece);
  });
}

unsigned RemoteLines::passes_of(const simt::MemoryAccess& atomic, const Rider& asker) {
  if (accesses_[asker.access].is_combined) return 1;
  return std::max<unsigned>(most_at_one_address(atomic, asker.part.lanes),
                            ceil_div(operand_bytes(atomic, asker.part.lanes), line_bytes));
}

pcie::BusRequest RemoteLines::request_of(TransferIndex index, LinePiece piece) {
  Transfer& transfer = transfers_[index];
  pcie::BusRequest request{.is_write = transfer.kind == simt::AccessKind::store,
                           .address = transfer.line + piece.offset,
                           .data = {&transfer.bytes[piece.offset], piece.bytes},
                           .flow = Flow::kernel,
                           .keeps_bytes = transfer.keeps_bytes};

  if (request.is_write || transfer.kind == simt::AccessKind::load) return request;
  request.atomic = operation_of(*transfer.access, transfer.asker.part.lanes,
                                shared_.remote.has_atomics_for(transfer.line));
  return request;
}

bool RemoteLines::end_fetch(TransferIndex index) {
  const Transfer& transfer = transfers_[index];
  if (!transfer.slot) return false;
  // A slot that has gone to another line has forgotten its fetches.
  std::uint32_t* fetch = &l1_[*transfer.slot].fetch;
  while (*fetch != 0 && *fetch != index + 1) fetch = &transfers_[*fetch - 1].earlier_fetch;
  if (*fetch == 0) return false;
  *fetch = transfer.earlier_fetch;
  return true;
}

void RemoteLines::foresee_answer(TransferIndex index) {
  const Transfer& transfer = transfers_[index];
  fetch_early(&accesses_[transfer.asker.access]);
  if (transfer.kind != simt::AccessKind::load) return;
  const auto lane = static_cast<std::size_t>(std::countr_zero(transfer.asker.part.lanes));
  fetch_early(transfer.access);
  fetch_early(&transfer.access->addresses[lane]);
  fetch_early(&transfer.access->data[lane * transfer.lane_bytes]);
  if (!transfer.riders.empty()) fetch_early(transfer.riders.data());
  if (transfer.slot) l1_.warm(*transfer.slot, span_of(transfer.asker.part.sectors).offset);
}

void RemoteLines::take_answer(TransferIndex index, pcie::BusStatus status, Time time) {
  Transfer& transfer = transfers_[index];
  if (status != pcie::BusStatus::done) transfer.status = status;
  if (--transfer.open_requests > 0) return;

  const bool is_done = transfer.status == pcie::BusStatus::done;
  if (end_fetch(index) && is_done) {
    const L1Cache::Slot slot = transfer.slot.value_or(0);
    l1_[slot].sectors |= transfer.asker.part.sectors;
    for_each_bit(unsigned{transfer.asker.part.sectors}, [&](std::size_t sector) {
      std::memcpy(&l1_.bytes(slot)[sector * sector_bytes], &transfer.bytes[sector * sector_bytes],
                  sector_bytes);
    });
  }
  const auto answer = [&](const Rider& rider) {
    if (!is_done) {
      accesses_.report_fault(rider.access, rider.part.lanes, pcie::fault_kind_of(transfer.status),
                             pcie::reason_for(transfer.status));
    } else if (transfer.kind == simt::AccessKind::load && !transfer.keeps_bytes) {
      load_lanes(accesses_.kept(rider.access), rider.part, transfer.bytes.data());
    }
    accesses_.close_line(rider.access, shared_.clock.cycle_at(time) + on_chip_latency_);
  };
  transfers_.give_back(index);  // first, so that warps find the room
  answer(transfer.asker);
  for (const Rider& rider : transfer.riders) answer(rider);
  transfer.riders.clear();
  shared_.mmu.uses().end(transfer.ticket);
  shared_.unanswered_sectors -= sector_count(transfer.asker.part.sectors);
}

}  // namespace uvasim::gpu
