#include "models/hardware/cpu/core.hpp"

#include <algorithm>
#include <cstring>

namespace uvasim::cpu {
namespace {

// How far a core may get ahead of the devices with which it shares L3 and DRAM. It never gets ahead
// of another core, whose next access would then queue behind all of its own.
constexpr Time fast_run_ahead = 100ns;

}  // namespace

Core::Core(const Context& cpu, const CpuSettings& settings, const Parts& parts)
    : context_(cpu),
      events_(cpu.events()),
      parts_(parts),
      cycle_(settings.clock.time_of(1)),
      access_width_(settings.access_width),
      issue_slot_(cycle_ / settings.issue_width),
      run_ahead_(cpu.exact() ? Time::zero() : fast_run_ahead),
      most_walks_(settings.overlapped_walks),
      cache_bytes_(settings.l3_cache.size),
      meter_(cpu, [own = cpu.name() + "."](std::string_view name) {
        return name.starts_with(own) ? Meter::Reach::near : Meter::Reach::none;
      }) {
  cpu.add_statistic("loads", loads_, "Loads of the workload");
  cpu.add_statistic("stores", stores_, "Stores of the workload");
  cpu.add_statistic("page_faults", page_faults_, "Walks that found no page");
  cpu.node_users().note_for_good(Flow::cpu);
  cpu.add_wait(Limit::cpu_walks, cpu.own("TLB misses and their walks"), users_, walking_);
  cpu.add_wait(Limit::cpu_faults, "the OS's page faults, which map and zero fresh pages", users_,
               faulting_);
  cpu.add_wait(Limit::cpu_latency, "the latency of " + cpu.own("caches and memory"), users_,
               executing_);
  cpu.add_holdup(Limit::cpu_ports, cpu.own("rate of issuing loads and stores"), users_,
                 [this] { return issuing_; });
}

// What a workload's own pass leaves in the caches matters, unless it is far too long for them.
Task<> Core::execute(Process& process, AccessStream& stream) {
  const std::optional<Pass> pass = context_.sampled() ? stream.as_pass() : std::nullopt;
  const bool is_long = pass && pass->bytes >= (stream.is_workload() ? cache_bytes_ : 64 * KiB);
  return is_long ? execute_sampled(process, *pass) : execute_timed(process, stream);
}

Task<> Core::execute_timed(Process& process, AccessStream& stream) {
  ++parts_.busy_cores;
  const ScopeGuard busy([this] { --parts_.busy_cores; });
  const ScopeGuard executing = executing_.wait(events_);
  parts_.tlbs.table = &process.table();
  const Counter counted = stream.is_workload() ? 1 : 0;
  next_issue_ = all_done_ = last_start_ = events_.now();

  for (Access access; stream.next(access);) {
    // Instructions issue beside the access before them, which holds its port for a cycle or more.
    next_issue_ = last_start_ =
        std::max(next_issue_, last_start_ + issue_slot_ * access.instructions);
    if (access.needs_last_load && !walks_.empty()) co_await await_walks(std::nullopt);
    if (access.needs_last_load) next_issue_ = std::max(next_issue_, last_load_done_);
    if (access.bytes > 0) (access.is_write ? stores_ : loads_) += counted;
    for (std::uint32_t offset = 0; offset < access.bytes;) {
      const VirtualAddress address = access.address + offset;
      const auto bytes = static_cast<std::uint32_t>(
          std::min<std::uint64_t>(access.bytes - offset, address.left_in(line_bytes)));
      if (!walks_.empty()) co_await await_walks(address);
      std::optional<CoreTlbs::Hit> hit = parts_.tlbs.look_up(address, access.is_write);
      if (!hit && most_walks_ > 1 && !access.is_dependent) {
        const Access part{.address = address,
                          .bytes = bytes,
                          .is_write = access.is_write,
                          .data = access.data != nullptr ? access.data + offset : nullptr,
                          .last_use = access.last_use};
        const bool goes_on = co_await walk_beside(process, part);
        offset += goes_on ? bytes : 0;
        if (goes_on) continue;
      }
      if (!hit) {
        const PhysicalAddress target = co_await translate_slowly(process, address, access.is_write);
        hit = {target, Time::zero()};
      }
      perform(access, offset, bytes, *hit);
      offset += bytes;
    }
    const Time lead = parts_.busy_cores > 1 ? Time::zero() : run_ahead_;
    if (next_issue_ > events_.now() + lead) co_await events_.until(next_issue_);
  }
  co_await await_walks(std::nullopt);
  co_await events_.until(std::max(next_issue_, all_done_));
}

Task<std::optional<Translation>> Core::walk(VirtualAddress address) {
  std::uint64_t word = 0;
  const pcie::BusRequest miss{.address = {address.value},
                              .data = std::as_writable_bytes(std::span(&word, 1)),
                              .message = Message::translation_request,
                              .requester = parts_.number};
  co_await answer<pcie::BusStatus>(
      [&](pcie::Requester::Done done) { parts_.to_mmu.submit(miss, std::move(done)); });
  co_return decode_page(word);
}

// The bytes move at once, by what the walk is going to find, so that they keep the program's order.
Task<bool> Core::walk_beside(Process& process, Access part) {
  co_await events_.until(next_issue_);
  if (walks_.size() == most_walks_) co_await await_walks(walks_.front()->address);
  const std::optional<Translation> page = process.table().look_up(part.address);
  if (!allows(page, part.is_write)) co_return false;
  const AccessType type = move_data(part, 0, part.bytes, page->apply(part.address));
  walks_.push_back(std::make_shared<Walk>(Walk{part.address, *page, Latch(events_)}));
  tasks_.spawn(finish_beside(walks_.back(), type, part.last_use));
  last_start_ = events_.now();
  next_issue_ = last_start_ + cycle_;
  issuing_ += cycle_;
  co_return true;
}

Task<> Core::finish_beside(std::shared_ptr<Walk> own, AccessType type, LastUse last_use) {
  co_await walk(own->address);
  const Time done =
      parts_.caches.access(own->page.apply(own->address), type, events_.now(), last_use).done;
  all_done_ = std::max(all_done_, done);
  if (type == AccessType::read) last_load_done_ = std::max(last_load_done_, done);
  std::erase(walks_, own);
  own->done.open();
}

Task<> Core::await_walks(std::optional<VirtualAddress> address) {
  const auto is_awaited = [&](const std::shared_ptr<Walk>& each) {
    return !address || each->page.covers(each->address, *address);
  };
  do {
    const auto found = std::ranges::find_if(walks_, is_awaited);
    if (found == walks_.end()) break;
    const std::shared_ptr<Walk> first = *found;
    const ScopeGuard walking = walking_.wait(events_);
    co_await first->done.wait();
    next_issue_ = std::max(next_issue_, events_.now());
  } while (!address);
}

Task<PhysicalAddress> Core::translate_slowly(Process& process, VirtualAddress address,
                                             bool is_write) {
  co_await events_.until(next_issue_);
  for (;;) {
    walking_.begin(events_.now());
    const std::optional<Translation> page = co_await walk(address);
    walking_.end(events_.now());
    if (allows(page, is_write)) {
      next_issue_ = events_.now();
      co_return page->apply(address);
    }
    ++page_faults_;
    co_await await_walks(std::nullopt);
    co_await events_.until(all_done_);
    const ScopeGuard faulting = faulting_.wait(events_);
    co_await process.handle_page_fault(address, is_write);
  }
}

Task<> Core::take_page_fault(Process& process, VirtualAddress address, bool is_write) {
  ++page_faults_;
  const ScopeGuard faulting = faulting_.wait(events_);
  co_await process.handle_page_fault(address, is_write);
}

inline AccessType Core::move_data(const Access& access, std::uint32_t offset, std::uint32_t bytes,
                                  PhysicalAddress address) const {
  if (access.is_write) {
    parts_.memory.write(address, {access.data + offset, bytes});
    return bytes == line_bytes ? AccessType::write : AccessType::partial_write;
  }
  if (access.data != nullptr) std::memcpy(access.data + offset, parts_.memory.find(address), bytes);
  return AccessType::read;
}

void Core::perform(const Access& access, std::uint32_t offset, std::uint32_t bytes,
                   CoreTlbs::Hit where) {
  const AccessType type = move_data(access, offset, bytes, where.address);
  const auto timing = parts_.caches.access(where.address, type, next_issue_, access.last_use);
  const Time done = timing.done + where.latency;
  const auto cycles = static_cast<std::int64_t>(ceil_div(bytes, access_width_));
  next_issue_ = access.is_dependent ? done : timing.started + cycle_ * cycles;
  issuing_ += std::max(cycle_ * cycles, offset == 0 ? issue_slot_ * access.instructions : Time{});
  all_done_ = std::max(all_done_, done);
  last_start_ = timing.started;
  if (!access.is_write) last_load_done_ = done;
}

}  // namespace uvasim::cpu
