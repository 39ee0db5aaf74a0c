#include "models/hardware/gpu/memory/gpu_mmu.hpp"

#include <fmt/format.h>

#include <utility>

#include "models/hardware/common/machine_fault.hpp"

namespace uvasim::gpu {

GpuMmu::GpuMmu(const sc_core::sc_module_name& name, const Context& gpu, const GpuSettings& settings,
               MemorySystem& memory)
    : sc_module(name),
      context_(gpu),
      settings_(settings),
      latency_(settings.l2_tlb.latency.time(settings.clock)),
      tables_("tables", gpu.events()),
      tlb_(gpu / "l2_tlb", settings.l2_tlb),
      walker_(gpu, settings.walker,
              [this, &events = gpu.events()](PhysicalAddress entry) {
                return tables_.time_of({entry, PageTable::entry_bytes}, events.now());
              }),
      uses_(gpu.events()) {
  tables_.out.bind(memory.add_port());
  tables_.sideband.flow = Flow::none;
  counters_.add_to(gpu / "l2_tlb");
  gpu.add_statistic("page_faults", page_faults_,
                    "Faults, one for each 4 KiB page that an SM or engine lacks");
  walker_.add_holdup(gpu, gpu.node_users());
  gpu.add_wait(Limit::gpu_faults, "the driver's service of " + gpu.own("page faults"), engines_,
               engine_faults_);
}

Tlb& GpuMmu::l1_tlb_of(unsigned sm) {
  const unsigned copy = sm / settings_.l1_tlb_sharers;
  return l1_tlbs_.try_emplace(copy, context_ / "l1_tlb", settings_.l1_tlb, copy).first->second;
}

std::optional<Translation> GpuMmu::look_up(const PageTable& table, VirtualAddress address,
                                           bool is_write) {
  const Tlb::Entry* entry = tlb_.find(table.id(), address, is_write);
  tlb_.note(latency_, address, entry);
  if (entry != nullptr) {
    ++counters_.hits;
    return entry->translation;
  }
  return std::nullopt;
}

std::optional<Translation> GpuMmu::translate_for_sm(unsigned sm, const PageTable& table,
                                                    VirtualAddress address, bool is_write,
                                                    HitCounters& l1_counters) {
  Tlb& l1 = l1_tlb_of(sm);
  if (const Tlb::Entry* entry = l1.find(table.id(), address, is_write)) {
    ++l1_counters.hits;
    return entry->translation;
  }
  const std::optional<Translation> page = translate_at_once(table, address, is_write);
  if (!page) return std::nullopt;
  ++l1_counters.misses;
  l1.insert(table.id(), address, {*page});
  return page;
}

std::optional<Translation> GpuMmu::translate_at_once(const PageTable& table, VirtualAddress address,
                                                     bool is_write) {
  if (const std::optional<Translation> page = look_up(table, address, is_write)) return page;
  if (!allows(table.look_up(address), is_write)) return std::nullopt;
  ++counters_.misses;
  return walker_.walk_at_once(tlb_, table, address);
}

void GpuMmu::walk(const Miss& miss, Time delay, Walker::Done done) {
  const bool is_first =
      walker_.walk(tlb_, *miss.table, miss.address, delay + latency_,
                   [this, miss, done = std::move(done)](std::optional<Translation> page) {
                     allows(page, miss.is_write) ? done(page) : raise_fault(miss, done);
                   });
  if (is_first) {
    ++counters_.misses;
  } else if (miss.is_look_up) {
    ++counters_.merged;
  }
}

void GpuMmu::raise_fault(Miss miss, const Walker::Done& done) {
  ++page_faults_;
  miss.is_look_up = false;
  const bool is_replayable =
      handler_ != nullptr &&
      handler_->take_fault(
          *miss.table, miss.address, miss.is_write,
          [this, miss, done, since = context_.events().now(), mark = tlb_.witness.mark()] {
            if (tlb_.witness) note_fault(since, mark);
            replay(miss, done);
          });
  if (!is_replayable) done(std::nullopt);
}

void GpuMmu::note_fault(Time since, std::size_t mark) const {
  const Witness driver(context_ / "fault");
  driver.take_back(mark);
  driver.note(context_.events().now() - since,
              "the driver serves the page fault, and has the access replayed");
}

// The walk is part of the driver's time for a replay. One that took time of its own could find
// the page gone again, for ever.
void GpuMmu::replay(const Miss& miss, const Walker::Done& done) {
  const std::optional<Translation> page = walker_.walk_at_once(tlb_, *miss.table, miss.address);
  allows(page, miss.is_write) ? done(page) : walk(miss, {}, done);
}

// An engine asks for translations ahead of its data, so a hit takes no time.
Task<PhysicalAddress> GpuMmu::translate(const PageTable& table, VirtualAddress address,
                                        bool is_write) {
  std::optional<Translation> page = look_up(table, address, is_write);
  if (!page) {
    const bool faults = !allows(table.look_up(address), is_write);
    const ScopeGuard faulting = faults ? engine_faults_.wait(context_.events()) : ScopeGuard();
    page = co_await answer<std::optional<Translation>>([&](Walker::Done done) {
      if (!faults) return walk({&table, address, is_write}, {}, std::move(done));
      const std::pair key(page_key(table.id(), address, base_page_bits), is_write);
      faulting_pieces_[key].push_back(std::move(done));
      if (faulting_pieces_[key].size() > 1) return;
      walk({&table, address, is_write}, {}, [this, key](std::optional<Translation> found) {
        const auto pieces = faulting_pieces_.extract(key);
        for (const Walker::Done& piece : pieces.mapped()) piece(found);
      });
    });
  }
  if (page) co_return page->apply(address);
  throw MachineFault(
      FaultKind::illegal_address, "",
      fmt::format("a copy engine's access at {:#x}, but the GPU has no mapping for it",
                  address.value),
      address.value);
}

}  // namespace uvasim::gpu
