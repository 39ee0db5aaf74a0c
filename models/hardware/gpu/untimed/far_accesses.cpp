#include "models/hardware/gpu/untimed/far_accesses.hpp"

#include "models/hardware/gpu/memory/access_traits.hpp"
#include "models/hardware/gpu/memory/line_pieces.hpp"

namespace uvasim::gpu {

void FarAccesses::start(const PageTable& table, unsigned sm, const simt::MemoryAccess& access,
                        Done done) {
  const Index index = open_.take();
  Open& open = open_[index];
  open.access = access;
  open.table = &table;
  open.outcome = {};
  open.done = std::move(done);
  const std::size_t lines = coalesce(access, open.lines).size();
  open.unfinished = static_cast<std::uint32_t>(lines + 1);
  const bool is_write = access.kind != simt::AccessKind::load;
  for (std::size_t line = 0; line < lines; ++line) {
    const VirtualAddress address = open.lines[line].line;
    const auto page =
        shared_.mmu.translate_for_sm(sm, table, address, is_write, shared_.counters.l1_tlb);
    if (page || !PageTable::in_reach(address)) {
      carry(index, line, page);
      continue;
    }
    const auto [entry, is_new] =
        faulting_.try_emplace({page_key(table.id(), address, base_page_bits), sm, is_write});
    entry->second.emplace_back(index, line);
    if (!is_new) continue;
    await_page({&table, address, is_write},
               [this, place = entry](std::optional<Translation> found) {
                 const auto waiting = faulting_.extract(place);
                 for (const auto& [its_index, its_line] : waiting.mapped())
                   carry(its_index, its_line, found);
               });
  }
  close(index);
}

void FarAccesses::raise_faults() {
  for (const auto& [miss, done] : std::exchange(unraised_, {})) {
    const std::optional<Translation> page = miss.table->look_up(miss.address);
    allows(page, miss.is_write) ? done(page) : shared_.mmu.raise_fault(miss, done);
  }
}

void FarAccesses::carry(Index index, std::size_t line, std::optional<Translation> page) {
  Open& open = open_[index];
  const LineAccess& part = open.lines[line];
  if (!page) {
    if (!open.outcome.failure)
      open.outcome.failure = {static_cast<unsigned>(std::countr_zero(part.lanes))};
  } else if (port_.is_own(page->apply(part.line))) {
    move_lanes_at(open.access, part, shared_.memory, page->apply(part.line));
  } else {
    return carry_across(index, line, page->apply(part.line));
  }
  close(index);
}

// All pieces of a line go the same way, so it is the first that is declined if any is.
void FarAccesses::carry_across(Index index, std::size_t line, PhysicalAddress address) {
  Open& open = open_[index];
  simt::MemoryAccess& access = open.access;
  const LineAccess& part = open.lines[line];
  const std::span<std::byte> bytes = open.bytes[line];
  const bool is_native = shared_.remote.has_atomics_for(address);
  open.outcome.remote_sectors += sector_count(part.sectors);
  shared_.mmu.count_remote_accesses(*open.table, part.line);
  if (access.kind == simt::AccessKind::store) store_lanes(access, part, bytes.data());

  const auto send = [&](bool is_write, simt::LaneMask operating, LinePiece piece) {
    pcie::BusRequest request{.is_write = is_write,
                             .address = address + piece.offset,
                             .data = bytes.subspan(piece.offset, piece.bytes),
                             .flow = Flow::kernel,
                             .keeps_bytes = access.keeps_bytes};
    if (is_atomic(access)) request.atomic = operation_of(access, operating, is_native);
    if (port_.transfer(request)) {
      if (access.kind == simt::AccessKind::load) load_lanes(access, part, bytes.data());
      return true;
    }
    ++open.unfinished;
    bus_.submit(
        request, [this, index, line, ticket = shared_.mmu.uses().begin()](pcie::BusStatus status) {
          Open& own = open_[index];
          shared_.mmu.uses().end(ticket);
          if (status != pcie::BusStatus::done && !own.outcome.failure) {
            own.outcome.failure = {static_cast<unsigned>(std::countr_zero(own.lines[line].lanes)),
                                   pcie::fault_kind_of(status), pcie::reason_for(status)};
          }
          if (own.access.kind == simt::AccessKind::load)
            load_lanes(own.access, own.lines[line], own.bytes[line].data());
          close(index);
        });
    return true;
  };
  for_each_piece(access, part,
                 std::bind_front(send, access.kind == simt::AccessKind::store, part.lanes));
  // The read has had all of the effect.
  if (is_atomic(access) && !is_native)
    for_each_piece(bytes_of(access, part), std::bind_front(send, true, 0));
  close(index);
}

void FarAccesses::close(Index index) {
  Open& open = open_[index];
  if (--open.unfinished > 0) return;
  std::exchange(open.done, nullptr)(open.access, open.outcome);
  open_.give_back(index);
}

}  // namespace uvasim::gpu
