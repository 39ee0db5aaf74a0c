#include "models/driver/copies/copier.hpp"

#include <algorithm>
#include <utility>

#include "models/driver/copies/staging.hpp"

namespace uvasim::driver {
namespace {

using cpu::LastUse;
using Way = CopyPlan::Way;

// As in Linux's swiotlb.
constexpr std::uint64_t largest_bounce_mapping = 256 * KiB;

Activity activity_of(const CopyPlan& plan) {
  const Side from = plan.source.allocation->owner();
  const Side to = plan.target.allocation->owner();
  if (!to) return Activity::copy_to_host;
  if (!from) return Activity::copy_to_device;
  return from == to ? Activity::copy_within_device : Activity::copy_between_devices;
}

}  // namespace

Copier::Copier(const DriverPart& shared, MemoryManager& memory)
    : DriverPart(shared), memory_(memory), engines_(shared, memory) {
  context_.add_statistic("staged_bytes", staged_bytes_,
                         "Pageable memory, or another device's, copied through pinned buffers");
}

Task<> Copier::copy(CopyPlan plan, cpu::Core& core, std::shared_ptr<Latch> host_is_free) {
  const auto ask = std::exchange(plan.parts, nullptr);
  const std::vector<CopyPart> parts = ask ? ask() : std::vector<CopyPart>{{0, plan.bytes}};
  const Side by = plan.way == Way::by_cpu ? Side() : plan.engine;
  for (const CopyPart& part : parts) {
    for_each_row(plan.from() + part.offset, plan.to() + part.offset, part.bytes,
                 [&](const Place& from, const Place& to, std::uint64_t bytes) {
                   observers_.notify(
                       &Observer::on_transfer,
                       Transfer{by, from, to, bytes, plan.occupies_host() || plan.carried});
                 });
  }
  if (plan.carried) plan.source = plan.carried->start;
  try {
    for (const CopyPart& part : parts) {
      CopyPlan own = plan;
      own.source.offset += part.offset;
      own.target.offset += part.offset;
      own.bytes = part.bytes;
      Latch* const after_last = &part == &parts.back() ? host_is_free.get() : nullptr;
      Task<> work = own.way == Way::by_cpu   ? copy_on_host(own, core)
                    : own.way == Way::direct ? copy_directly(own)
                                             : copy_staged(own, core, after_last);
      co_await work;
    }
  } catch (const MachineFault&) {
    host_is_free->open();
    throw;
  }
  host_is_free->open();
}

Task<> Copier::carry(cpu::Core& core, CopyPlan& plan) {
  plan.way = Way::direct;
  staged_bytes_ += plan.bytes;
  return copy_by_cpu(core, plan.from(), {plan.carried->start, plan.source_layout}, plan.bytes,
                     {last_use_of(plan.source), LastUse::unknown});
}

LastUse Copier::last_use_of(const Place& source) const {
  const std::uint64_t kept =
      std::min(settings_.cached_source_size, hardware_.cpu.settings.l3_cache.size);
  return source.allocation->bytes() <= kept ? LastUse::by_program : LastUse::unknown;
}

Task<> Copier::fill(DeviceId device, Region target, std::uint64_t bytes, FillPattern value) {
  const bool is_pinned = target.start.allocation->is(MemoryKind::pinned);
  for_each_row(target, target, bytes,
               [&](const Place& /*from*/, const Place& to, std::uint64_t run) {
                 observers_.notify(&Observer::on_transfer, Transfer{device, std::nullopt, to, run});
               });
  Task<> work = engines_.run(is_pinned ? Activity::copy_to_host : Activity::copy_within_device,
                             {device, std::nullopt, std::move(target), bytes, value});
  co_await work;
}

// A managed buffer's pages stay where they are: a GPU's engine copies those that it holds.
Task<> Copier::copy_on_host(const CopyPlan& plan, cpu::Core& core) {
  const bool is_from_managed = plan.source.allocation->is(MemoryKind::managed);
  if (is_from_managed == plan.target.allocation->is(MemoryKind::managed)) {
    Task<> whole = copy_by_cpu(core, plan.from(), plan.to(), plan.bytes);
    co_await whole;
    co_return;
  }
  std::vector<CopyPlan> rows;
  for_each_row(plan.from(), plan.to(), plan.bytes,
               [&](const Place& from, const Place& to, std::uint64_t bytes) {
                 rows.push_back({Way::by_cpu, from, to, bytes});
               });
  for (CopyPlan& rest : rows) {
    while (rest.bytes > 0) {
      const Place& managed = is_from_managed ? rest.source : rest.target;
      const Side holder = memory_.holder_of(managed);
      CopyPlan run = rest;
      run.bytes = base_page_size - managed.offset % base_page_size;
      while (run.bytes < rest.bytes && memory_.holder_of(managed + run.bytes) == holder)
        run.bytes += base_page_size;
      run.bytes = std::min(run.bytes, rest.bytes);
      run.engine = holder.value_or(0);
      const Allocation& other = *(is_from_managed ? rest.target : rest.source).allocation;
      run.way = is_from_managed ? Way::staged_to_host : Way::staged_to_device;
      Task<> work = !holder ? copy_by_cpu(core, run.from(), run.to(), run.bytes)
                    : other.is_reachable_by(*holder) && !other.paging
                        ? copy_directly(run)
                        : copy_staged(run, core, nullptr);
      co_await work;
      rest.source.offset += run.bytes;
      rest.target.offset += run.bytes;
      rest.bytes -= run.bytes;
    }
  }
}

Task<> Copier::copy_by_cpu(cpu::Core& core, Region from, Region to, std::uint64_t bytes,
                           cpu::CopyStream::LastUses last_uses) {
  const ScopeGuard scope = log_.during(Activity::staging);
  std::vector<cpu::CopyStream> rows;
  for_each_row(from, to, bytes, [&](const Place& source, const Place& target, std::uint64_t run) {
    rows.emplace_back(source.on(std::nullopt), target.on(std::nullopt), run, last_uses);
  });
  for (cpu::CopyStream& row : rows) co_await core.execute(memory_, row);
}

// With `driver.peer_copies: direct`, the engine may lack a mapping until now.
Task<> Copier::copy_directly(const CopyPlan& plan) {
  ScopeGuard source = memory_.grants().lend(plan.source.allocation, plan.engine);
  ScopeGuard target = memory_.grants().lend(plan.target.allocation, plan.engine);
  Task<> work = run_part(plan, plan.engine, plan.from(), plan.to(), plan.bytes);
  co_await work;
  Task<> ending = system_.unmapping([&] {
    source.end();
    target.end();
  });
  co_await ending;
}

Task<> Copier::copy_staged(const CopyPlan& plan, cpu::Core& core, Latch* host_is_free) {
  const bool is_between = plan.way == Way::staged_between_devices;
  const DeviceId sender = is_between ? *plan.mover_of(plan.source) : plan.engine;
  const DeviceId receiver = is_between ? *plan.mover_of(plan.target) : plan.engine;
  const bool is_detour = plan.is_through_stage && plan.engine != sender && plan.engine != receiver;

  StagedCopy staged{plan.bytes, {}, settings_.staging_size, settings_.staging_buffers};
  if (is_between && settings_.peer_staging_size > 0)
    staged.buffer_bytes = round_up(settings_.peer_staging_size, base_page_size);
  staged.fill = [&](std::uint64_t offset, const Place& buffer, std::uint64_t bytes) {
    if (plan.way == Way::staged_to_device)
      return copy_by_cpu(core, plan.from() + offset, buffer, bytes,
                         {last_use_of(plan.source), LastUse::by_device});
    return run_part(plan, sender, plan.from() + offset, buffer, bytes);
  };
  staged.empty = [&](std::uint64_t offset, const Place& buffer, std::uint64_t bytes) {
    if (plan.way == Way::staged_to_host)
      return copy_by_cpu(core, buffer, plan.to() + offset, bytes,
                         {LastUse::by_device, LastUse::unknown});
    Task<> last = run_part(plan, receiver, buffer, plan.to() + offset, bytes);
    return is_detour ? pass_stage_then(plan, buffer, bytes, std::move(last)) : std::move(last);
  };
  staged.on_filled = [&] {
    if (plan.way == Way::staged_to_device && host_is_free != nullptr) host_is_free->open();
  };

  DeviceId narrower = system_.mapper(sender).frame_limit() ? sender : receiver;
  if (is_detour && system_.mapper(plan.engine).frame_limit()) narrower = plan.engine;
  const bool bounces = system_.mapper(narrower).frame_limit().has_value();
  if (bounces) staged.buffer_bytes = std::min(staged.buffer_bytes, largest_bounce_mapping);
  const Borrowed ring =
      bounces ? memory_.borrow_bounce_slots(
                    narrower, std::min(plan.bytes, staged.buffer_bytes * staged.buffers))
              : borrow_ring(staged.buffer_bytes * staged.buffers);
  staged.ring = ring.start;
  co_await staged.run(events_);

  const Place& on_host = plan.way == Way::staged_to_device ? plan.source : plan.target;
  const bool was_only_too_high =
      !is_between && (on_host.allocation->is(MemoryKind::pinned) ||
                      on_host.allocation->registered_for.contains(plan.engine));
  if (!was_only_too_high) staged_bytes_ += plan.bytes;
  if (bounces || was_only_too_high) system_.count_bounced(plan.bytes);
}

Task<> Copier::run_part(const CopyPlan& plan, DeviceId device, Region from, Region to,
                        std::uint64_t bytes) {
  return engines_.run(activity_of(plan), {device,
                                          std::move(from),
                                          std::move(to),
                                          bytes,
                                          {},
                                          plan.is_through_stage && device == plan.engine});
}

// An FPGA that reaches neither end reads the staging buffer and writes it back.
Task<> Copier::pass_stage_then(const CopyPlan& plan, Place buffer, std::uint64_t bytes,
                               Task<> next) {
  Task<> detour = run_part(plan, plan.engine, buffer, buffer, bytes);
  co_await detour;
  co_await next;
}

Borrowed Copier::borrow_ring(std::uint64_t bytes) {
  std::vector<AllocationPtr>& idle = idle_rings_[bytes];
  if (idle.empty()) {
    idle.push_back(memory_.allocate_on_host({.name = "the driver's staging",
                                             .bytes = bytes,
                                             .kind = MemoryKind::pinned,
                                             .is_internal = true}));
  }
  const AllocationPtr ring = idle.back();
  idle.pop_back();
  return {{ring}, ScopeGuard([&idle, ring] { idle.push_back(ring); })};
}

}  // namespace uvasim::driver
