#include "models/hardware/gpu/memory/remote_lines.hpp"

#include <bit>
#include <cstring>

namespace uvasim::gpu {
namespace {

/// Calls `visit(first, count)` for each run of set bits.
template <class Visit>
void for_each_run(unsigned __int128 bits, Visit visit) {
  for (unsigned first = 0, end = 0; bits != 0; bits >>= 1) {
    ++end;
    if ((bits & 1) == 0) {
      first = end;
    } else if ((bits & 2) == 0) {
      visit(first, end - first);
    }
  }
}

}  // namespace

RemoteLines::RemoteLines(SharedParts& shared, AccessTable& accesses, L1Cache& l1)
    : shared_(shared),
      accesses_(accesses),
      l1_(l1),
      on_chip_latency_(shared.cycles(shared.settings.l2_cache.latency)) {}

bool RemoteLines::load_from_l1(simt::MemoryAccess& access, const LineAccess& part,
                               PhysicalAddress line) {
  const auto slot = l1_.find(line);
  if (!slot || (part.sectors & ~l1_[*slot].sectors) != 0) return false;
  ++shared_.counters.l1_cache.hits;
  load_lanes(access, part, l1_.bytes(*slot).data());
  return true;
}

std::optional<RemoteLines::TransferIndex> RemoteLines::open(AccessIndex index,
                                                            const simt::MemoryAccess& access,
                                                            const LineAccess& part,
                                                            PhysicalAddress line, bool cacheable) {
  ++accesses_[index].open_lines;
  accesses_[index].must_be_kept = true;
  if (access.kind != simt::AccessKind::load) accesses_.note_remote_write(index);
  if (!cacheable) {
    // Whatever this writes or sees, a later load must not see anything older.
    fetches_.erase(line.value);
    if (const auto slot = l1_.find(line)) l1_[*slot].sectors = 0;
  } else if (const auto fetch = fetches_.find(line.value); fetch != fetches_.end()) {
    std::vector<Rider>& riders = transfers_[fetch->second].riders;
    if ((part.sectors & ~riders.front().part.sectors) == 0) {
      ++shared_.counters.l1_cache.merged;
      riders.push_back({index, part});
      return std::nullopt;
    }
  }

  const TransferIndex number = transfers_.take();
  Transfer& transfer = transfers_[number];
  transfer.line = line;
  transfer.kind = access.kind;
  transfer.ticket = shared_.mmu.uses().begin();
  shared_.mmu.count_remote_access(*accesses_[index].table, part.line);
  transfer.riders.assign({{index, part}});
  transfer.status = pcie::BusStatus::done;
  if (cacheable) {
    ++shared_.counters.l1_cache.misses;
    fetches_[line.value] = number;
  }
  return number;
}

void RemoteLines::send(TransferIndex index, Time time) {
  shared_.context.events().at(time, [this, index] { submit(index); });
}

void RemoteLines::submit(TransferIndex index) {
  switch (transfers_[index].kind) {
    case simt::AccessKind::load:
    case simt::AccessKind::prefetch: submit_reads(index); break;
    case simt::AccessKind::store: submit_writes(index); break;
    case simt::AccessKind::atomic:
    case simt::AccessKind::reduction: submit_atomics(index); break;
  }
}

// One request, from the first sector that is wanted to the last.
void RemoteLines::submit_reads(TransferIndex index) {
  Transfer& transfer = transfers_[index];
  const unsigned sectors = transfer.riders.front().part.sectors;
  const auto begin = static_cast<std::size_t>(std::countr_zero(sectors)) * sector_bytes;
  const auto end = static_cast<std::size_t>(std::bit_width(sectors)) * sector_bytes;
  request(index, {false, transfer.line + begin, {&transfer.bytes[begin], end - begin}});
}

void RemoteLines::submit_writes(TransferIndex index) {
  Transfer& transfer = transfers_[index];
  const Rider& store = transfer.riders.front();
  simt::MemoryAccess& access = accesses_.kept(store.access);
  store_lanes(access, store.part, transfer.bytes.data());

  unsigned __int128 written = 0;  // a bit for each lane-sized piece of the line
  simt::for_each_bit(store.part.lanes, [&](unsigned lane) {
    written |= static_cast<unsigned __int128>(1)
               << access.addresses[lane] % line_bytes / access.lane_bytes;
  });
  for_each_run(written, [&](std::size_t first, std::size_t count) {
    const std::size_t begin = first * access.lane_bytes;
    request(index,
            {true, transfer.line + begin, {&transfer.bytes[begin], count * access.lane_bytes}});
  });
}

void RemoteLines::submit_atomics(TransferIndex index) {
  const Transfer& transfer = transfers_[index];
  const Rider& atomic = transfer.riders.front();
  simt::MemoryAccess& access = accesses_.kept(atomic.access);
  simt::for_each_bit(atomic.part.lanes, [&](unsigned lane) {
    AtomicRequest operation{access.atomic};
    if (access.atomic.op == simt::AtomicOp::compare_and_swap) {
      std::memcpy(operation.expected.data(), access.expected_of(lane), access.lane_bytes);
    }
    request(index, {false,
                    transfer.line + access.addresses[lane] % line_bytes,
                    {access.data_of(lane), access.lane_bytes},
                    operation});
  });
}

void RemoteLines::request(TransferIndex index, pcie::BusRequest request) {
  request.flow = Flow::kernel;
  ++transfers_[index].open_requests;
  shared_.bus.submit(shared_.bus_client, request, [this, index](pcie::BusStatus status) {
    Transfer& transfer = transfers_[index];
    if (status != pcie::BusStatus::done) transfer.status = status;
    if (--transfer.open_requests == 0) finish(index);
  });
}

void RemoteLines::finish(TransferIndex index) {
  const Transfer& transfer = transfers_[index];
  const auto fetch = fetches_.find(transfer.line.value);
  if (fetch != fetches_.end() && fetch->second == index) {
    fetches_.erase(fetch);
    if (transfer.status == pcie::BusStatus::done) keep_in_l1(transfer);
  }

  const Cycle done = shared_.now() + on_chip_latency_;
  for (const Rider& rider : transfer.riders) {
    if (transfer.status != pcie::BusStatus::done) {
      accesses_.report_fault(rider.access, rider.part.lanes, pcie::fault_kind_of(transfer.status),
                             pcie::reason_for(transfer.status));
    } else if (transfer.kind == simt::AccessKind::load) {
      load_lanes(accesses_.kept(rider.access), rider.part, transfer.bytes.data());
    }
    accesses_.close_line(rider.access, done);
  }
  shared_.mmu.uses().end(transfer.ticket);
  transfers_.give_back(index);
  shared_.wake();
}

void RemoteLines::keep_in_l1(const Transfer& transfer) {
  const L1Cache::Slot slot = l1_.place(transfer.line);
  const std::uint8_t sectors = transfer.riders.front().part.sectors;
  l1_[slot].sectors |= sectors;
  simt::for_each_bit(unsigned{sectors}, [&](std::size_t sector) {
    const std::size_t offset = sector * sector_bytes;
    std::memcpy(&l1_.bytes(slot)[offset], &transfer.bytes[offset], sector_bytes);
  });
}

}  // namespace uvasim::gpu
