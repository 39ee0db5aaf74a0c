#include "models/frontends/cuda/calls/transfers.hpp"

#include <algorithm>
#include <exception>

namespace uvasim::runtime {
namespace {

/// An end of a copy, and what it lies in unless that is the program's own memory.
struct ResolvedEnd {
  CopyEnd given;
  std::optional<Allocations::Found> found;

  bool is_on_host() const { return !found || found->buffer.type == MemoryType::host; }
  bool is_placed_by_design() const { return found && found->buffer.is_placed_by_design(); }
  Side home() const { return is_placed_by_design() ? Side(found->buffer.device) : std::nullopt; }
  std::string name() const { return found ? found->place.allocation->name() : "host"; }
};

/// `on_device` is what the kind of copy says of this end.
ResolvedEnd resolve(Caller& caller, const CopyEnd& end, Size bytes, std::optional<bool> on_device) {
  Runtime& runtime = caller.runtime;
  const Size span = end.layout.span_of(bytes);
  require(end.address != 0 && bytes < 1024 * TiB && end.address + span > end.address);
  const Side side = end.device                 ? end.device
                    : on_device.value_or(true) ? Side(caller.device())
                                               : std::nullopt;
  ResolvedEnd resolved{end, runtime.memory.find(end.address, side)};
  // A registered range may be made of several loans.
  if (resolved.found && resolved.found->place.allocation->request.at &&
      !resolved.found->place.has_room_for(span)) {
    return {end};
  }
  if (!resolved.found && link::is_in_window(end.address) &&
      runtime.driver.settings.address_space == driver::AddressSpace::separate) {
    runtime.recorder.leave_unjudged(
        "the program used an address outside the current GPU's buffers");
  }
  const bool is_reached = runtime.process.memory.grants().shares_tables(caller.device());
  require(resolved.found ||
          (!link::is_in_window(end.address) && (on_device != true || is_reached)));
  if (resolved.found)
    runtime.process.planner.locate(resolved.found->place.pointer(), span, "range");
  return resolved;
}

/// Simulated memory that stands for a range of the program's own, with its rows side by side.
driver::AllocationPtr make_stand_in(Runtime& runtime, Size bytes, bool is_pinned) {
  driver::AllocationPtr made = runtime.process.memory.allocate(
      {.name = "host memory",
       .bytes = bytes,
       .kind = is_pinned ? driver::MemoryKind::pinned : driver::MemoryKind::pageable,
       .is_internal = true});
  runtime.process.memory.populate(*made);
  return made;
}

bool exchange_with(Runtime& runtime, link::Order::Kind kind, const driver::Allocation& stand_in,
                   const CopyEnd& end) {
  return runtime.remote->obey(
      orders_for(kind, stand_in, stand_in.bytes(), end.address, end.layout));
}

Task<> free_after(Runtime& runtime, CommandPtr command,
                  std::vector<driver::AllocationPtr> stand_ins) {
  if (command) co_await command->done.wait();
  for (const driver::AllocationPtr& each : stand_ins) runtime.process.memory.free(each);
}

Task<CommandPtr> copy_on_machine(Caller& caller, ResolvedEnd to, ResolvedEnd from, Copy copy,
                                 driver::Queueing queueing) {
  Runtime& runtime = caller.runtime;
  // As in CUDA, a little data for a busy stream goes with the command, and the host does not wait.
  const bool goes_along = copy.bytes <= 64 * KiB && !to.is_on_host() &&
                          to.found->place.allocation->owner() &&
                          !driver::are_done(runtime.work_before(queueing));
  const bool is_pinned =
      goes_along || runtime.driver.settings.mirror_memory == driver::HostMemory::pinned;
  std::vector<driver::AllocationPtr> stand_ins;
  const auto pointer_for = [&](const ResolvedEnd& end) {
    if (end.found) return end.found->place.pointer();
    return driver::Pointer{
        std::nullopt,
        stand_ins.emplace_back(make_stand_in(runtime, copy.bytes, is_pinned))->address};
  };
  CommandPtr command;
  std::exception_ptr error;
  try {
    driver::CopyRequest request{pointer_for(from), pointer_for(to), copy.bytes};
    request.homes = {from.home(), to.home()};
    if (from.found) request.from_layout = copy.from.layout;
    if (to.found) request.to_layout = copy.to.layout;
    if (copy.kind != CopyKind::inferred) request.direction = {!request.from.side, !request.to.side};
    const bool has_no_owner = !request.from.side && !request.to.side;
    if (has_no_owner && !from.is_on_host() && !to.is_on_host()) request.by = queueing.device;
    require(from.found ||
            exchange_with(runtime, link::Order::Kind::to_file, *stand_ins.front(), copy.from));

    command = co_await caller.host().copy(request, queueing);
    runtime.follow(command, caller.step("copy", from.name() + " to " + to.name(), copy.bytes));
    if (!to.found) {
      const driver::Commands own{command};
      co_await caller.wait_for(own);
      require(exchange_with(runtime, link::Order::Kind::from_file, *stand_ins.back(), copy.to));
    }
  } catch (...) {
    error = std::current_exception();
  }
  runtime.tasks.spawn(free_after(runtime, command, std::move(stand_ins)));
  if (error) std::rethrow_exception(error);
  co_return command;
}

/// Moves bytes between `data` and a part of an end, as the program's own loads or stores would.
Task<> access_in_place(Caller& caller, const ResolvedEnd& end, Size offset,
                       std::span<std::byte> data, bool is_write) {
  Runtime& runtime = caller.runtime;
  if (!end.found) {
    const RemoteProcess::Piece piece{end.given.address + offset, data};
    require(is_write ? runtime.remote->write(piece.address, data)
                     : runtime.remote->read({&piece, 1}));
    co_return;
  }
  for (driver::Place place = end.found->place + offset; !data.empty();) {
    const VirtualAddress address = place.on(std::nullopt);
    const auto page = data.first(std::min(data.size(), address.left_in(base_page_size)));
    if (!runtime.memory.is_on_host(address.value, is_write))
      co_await caller.host().touch(address, is_write);
    if (is_write) {
      runtime.process.memory.write(
          *place.allocation, place.offset, page.size(), [&](Size at, std::span<std::byte> out) {
            std::copy_n(page.data() + (at - place.offset), out.size(), out.data());
          });
    } else {
      runtime.process.memory.read(*place.allocation, place.offset, page);
    }
    place.offset += page.size();
    data = data.subspan(page.size());
  }
}

/// Under a design without device buffers, the program would have had one buffer and no copy. So
/// the bytes move at no cost but that of the host's page faults.
Task<CommandPtr> copy_in_place(Caller& caller, ResolvedEnd to, ResolvedEnd from, Copy copy,
                               driver::Queueing queueing) {
  driver::order_after({from.home(), to.home()}, caller.runtime.process.streams, queueing);
  const driver::Commands earlier = caller.runtime.work_before(queueing);
  co_await caller.wait_for(earlier);
  const Time start = caller.runtime.events.now();
  std::vector<std::byte> data;
  for (Size done = 0; done < copy.bytes; done += data.size()) {
    data.resize(std::min({copy.bytes - done, MiB, copy.from.layout.adjacent_from(done),
                          copy.to.layout.adjacent_from(done)}));
    co_await access_in_place(caller, from, copy.from.layout.offset_of(done), data, false);
    co_await access_in_place(caller, to, copy.to.layout.offset_of(done), data, true);
  }
  caller.add_step("host", to.is_on_host() ? "reads " + from.name() : "writes " + to.name(),
                  copy.bytes, start);
  co_return nullptr;
}

Task<CommandPtr> issue_copy(Caller& caller, Copy copy, driver::Queueing queueing) {
  if (copy.bytes == 0) co_return nullptr;
  const auto says = [&](CopyKind one_way) {
    return copy.kind == CopyKind::inferred
               ? std::nullopt
               : std::optional(copy.kind == one_way || copy.kind == CopyKind::device_to_device);
  };
  const ResolvedEnd from = resolve(caller, copy.from, copy.bytes, says(CopyKind::device_to_host));
  const ResolvedEnd to = resolve(caller, copy.to, copy.bytes, says(CopyKind::host_to_device));
  require(!to.found || !to.found->place.allocation->request.is_read_only);
  // A graph reads the program's memory when the node's turn has come.
  if (!from.found && !queueing.after.empty()) co_await caller.wait_for(queueing.after);
  const bool is_needless = (from.is_on_host() && to.is_placed_by_design()) ||
                           (to.is_on_host() && from.is_placed_by_design());
  Task<CommandPtr> copying =
      (is_needless ? copy_in_place : copy_on_machine)(caller, to, from, copy, queueing);
  co_return co_await copying;
}

Task<CommandPtr> issue_fill(Caller& caller, CopyEnd end, std::uint8_t value, Size bytes,
                            driver::Queueing queueing) {
  if (bytes == 0) co_return nullptr;
  const ResolvedEnd target = resolve(caller, end, bytes, true);
  require(target.found.has_value());
  const driver::MemsetRequest request{
      target.found->place.pointer(), value, bytes, end.layout, {target.home(), std::nullopt}};
  const CommandPtr command = co_await caller.host().memset(request, queueing);
  caller.runtime.follow(command, caller.step("memset", target.name(), bytes));
  co_return command;
}

}  // namespace

Work copy_work(const Copy& copy) {
  require(copy.kind >= CopyKind::host_to_host && copy.kind <= CopyKind::inferred,
          Error::invalid_memcpy_direction);
  return {Work::Type::copy, [copy](Caller& caller, driver::Queueing queueing) {
            return issue_copy(caller, copy, std::move(queueing));
          }};
}

Work fill_work(const CopyEnd& target, std::uint8_t value, Size bytes) {
  return {Work::Type::fill, [=](Caller& caller, driver::Queueing queueing) {
            return issue_fill(caller, target, value, bytes, std::move(queueing));
          }};
}

Task<> transfer(Caller& caller, Work work, std::optional<Handle> stream,
                std::vector<CopyEnd> ends) {
  Task<CommandPtr> submitting = caller.submit(caller.stream(stream.value_or(0)), std::move(work));
  const CommandPtr command = co_await submitting;
  const auto is_on_device = [&caller](const CopyEnd& end) {
    const auto found =
        caller.runtime.memory.find(end.address, end.device.value_or(caller.device()));
    return found && found->buffer.type == MemoryType::device;
  };
  if (!command || stream || std::all_of(ends.begin(), ends.end(), is_on_device)) co_return;
  const driver::Commands own{command};
  co_await caller.wait_for(own);
}

}  // namespace uvasim::runtime
