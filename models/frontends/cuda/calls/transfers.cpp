#include "models/frontends/cuda/calls/transfers.hpp"

#include <algorithm>

#include "models/frontends/cuda/calls/copy_ends.hpp"

namespace uvasim::runtime {
namespace {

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
  if (resolved.found && resolved.found->place.allocation->request.at) {
    require(
        runtime.memory.has_registration_for(resolved.found->place.on(std::nullopt).value, span));
    if (!resolved.found->place.has_room_for(span)) return {end};
  }
  if (!resolved.found && link::is_in_window(end.address) && caller.facts().is_separate) {
    runtime.recorder.leave_unjudged(
        "the program used an address outside the current GPU's buffers");
  }
  const bool is_reached = caller.facts().reaches_pageable;
  require(resolved.found ||
          (!link::is_in_window(end.address) && (on_device != true || is_reached)));
  if (resolved.found) runtime.process.locate(resolved.found->place.pointer(), span);
  return resolved;
}

/// Simulated memory that stands for a range of the program's own, with its rows side by side.
driver::Borrowed make_stand_in(Runtime& runtime, Size bytes, bool is_pinned) {
  return runtime.process.borrow(
      {.name = "host memory",
       .bytes = bytes,
       .kind = is_pinned ? driver::MemoryKind::pinned : driver::MemoryKind::pageable,
       .is_internal = true});
}

bool exchange_with(Runtime& runtime, link::Order::Kind kind, const driver::Allocation& stand_in,
                   const CopyEnd& end) {
  return runtime.remote->obey(
      orders_for(kind, stand_in, stand_in.bytes(), end.address, end.layout));
}

Task<> keep_until_done(CommandPtr command, std::vector<driver::Borrowed> stand_ins) {
  co_await command->done.wait();
  stand_ins.clear();
}

Task<CommandPtr> copy_on_machine(Caller& caller, ResolvedEnd to, ResolvedEnd from, Copy copy,
                                 driver::Queueing queueing) {
  Runtime& runtime = caller.runtime;
  // A graph reads the program's memory when the node's turn has come.
  if (!from.found && !queueing.after.empty()) co_await caller.wait_for(queueing.after);
  const bool is_pinned = runtime.process.pins_copied_memory() ||
                         (to.is_placed_by_design() && !caller.facts().shares_tables);
  std::vector<driver::Borrowed> stand_ins;
  const auto pointer_for = [&](const ResolvedEnd& end) {
    if (end.found) {
      runtime.memory.note_use(end.found->place.pointer());
      return end.found->place.pointer();
    }
    runtime.memory.pairs.copied +=
        driver::ranges_of(end.given.address, end.given.layout.span_of(copy.bytes));
    return stand_ins.emplace_back(make_stand_in(runtime, copy.bytes, is_pinned)).start.pointer();
  };

  driver::CopyRequest request{pointer_for(from), pointer_for(to), copy.bytes};
  request.near = queueing.device;
  if (from.found) request.from_layout = copy.from.layout;
  if (to.found) request.to_layout = copy.to.layout;
  if (copy.kind != CopyKind::inferred) request.direction = {!request.from.side, !request.to.side};
  require(from.found || exchange_with(runtime, link::Order::Kind::to_file,
                                      *stand_ins.front().start.allocation, copy.from));

  const CommandPtr command = co_await caller.host().copy(request, queueing);
  runtime.follow(command, caller.step("copy", from.name() + " to " + to.name(), copy.bytes));
  if (to.found) {
    runtime.tasks.spawn(keep_until_done(command, std::move(stand_ins)));
    co_return command;
  }
  const driver::Commands own{command};
  co_await caller.wait_for(own);
  require(exchange_with(runtime, link::Order::Kind::from_file, *stand_ins.back().start.allocation,
                        copy.to));
  co_return command;
}

void require_right(const ResolvedEnd& end, driver::Right needed) {
  if (!end.found) return;
  const driver::Allocation& allocation = *end.found->place.allocation;
  const auto suffices = [needed](const auto& entry) { return entry.second >= needed; };
  require(allocation.rights ? std::ranges::any_of(*allocation.rights, suffices)
                            : needed == driver::Right::read || !allocation.request.is_read_only);
}

/// So many of an end's bytes, from the `done`th on, lie in one mapping. It may run on into the
/// next, and then goes row by row.
Size bytes_in_mapping(Caller& caller, const CopyEnd& end, Size done, Size bytes) {
  const Address address = end.address + end.layout.offset_of(done);
  const auto mappings = caller.runtime.virtual_memory.mappings_in(address, 1);
  if (mappings.empty()) return bytes - done;
  const driver::Allocation& view = *mappings.front().view;
  const Address limit = view.address.value + view.bytes();
  if (done == 0 && end.address + end.layout.span_of(bytes) <= limit) return bytes;
  return std::min({bytes - done, limit - address, end.layout.adjacent_from(done)});
}

CopyEnd part_of(const CopyEnd& end, Size done) {
  return {end.address + end.layout.offset_of(done), {}, end.device};
}

Task<CommandPtr> issue_copy(Caller& caller, Copy copy, driver::Queueing queueing) {
  const auto says = [&](CopyKind one_way) {
    return copy.kind == CopyKind::inferred
               ? std::nullopt
               : std::optional(copy.kind == one_way || copy.kind == CopyKind::device_to_device);
  };
  const ResolvedEnd from = resolve(caller, copy.from, copy.bytes, says(CopyKind::device_to_host));
  const ResolvedEnd to = resolve(caller, copy.to, copy.bytes, says(CopyKind::host_to_device));
  require_right(from, driver::Right::read);
  require_right(to, driver::Right::write);
  // The program's own memory is read at once, and an earlier kernel may still be writing it.
  if (!from.found && !queueing.is_prepaid &&
      (is_waiting_form(queueing) || caller.facts().reaches_pageable)) {
    const driver::Commands earlier = caller.runtime.process.work_before(queueing);
    co_await caller.wait_for(earlier);
  }
  bool is_needless = to.is_on_host() && from.is_placed_by_design();
  if (from.is_on_host() && to.is_placed_by_design())
    is_needless = !co_await needs_both_ends(caller, to, from, copy.bytes, queueing);
  Task<CommandPtr> copying =
      (is_needless ? leave_copy_out : copy_on_machine)(caller, to, from, copy, queueing);
  co_return co_await copying;
}

Task<CommandPtr> issue_fill(Caller& caller, Fill fill, driver::Queueing queueing) {
  const CopyEnd& end = fill.target;
  const Size bytes = fill.bytes;

  const ResolvedEnd target = resolve(caller, end, bytes, true);
  require_right(target, driver::Right::write);
  driver::MemsetRequest request{{}, fill.value, bytes, {}, queueing.device};
  std::optional<driver::Borrowed> stand_in;
  if (target.found) {
    request.target = target.found->place.pointer();
    request.layout = end.layout;
    caller.runtime.memory.note_use(request.target);
  } else {
    request.target = stand_in.emplace(make_stand_in(caller.runtime, bytes, true)).start.pointer();
  }
  const CommandPtr command = co_await caller.host().memset(request, queueing);
  caller.runtime.follow(command, caller.step("memset", target.name(), bytes));
  if (!stand_in) co_return command;
  const driver::Commands own{command};
  co_await caller.wait_for(own);
  require(exchange_with(caller.runtime, link::Order::Kind::from_file, *stand_in->start.allocation,
                        end));
  co_return command;
}

Task<CommandPtr> issue_copies(Caller& caller, Copy copy, driver::Queueing queueing) {
  CommandPtr last;
  for (Size done = 0, bytes = 0; done < copy.bytes; done += bytes) {
    bytes = std::min(bytes_in_mapping(caller, copy.from, done, copy.bytes),
                     bytes_in_mapping(caller, copy.to, done, copy.bytes));
    Copy part = copy;
    if (bytes < copy.bytes) {
      bytes = std::min(
          {bytes, copy.from.layout.adjacent_from(done), copy.to.layout.adjacent_from(done)});
      part = {part_of(copy.to, done), part_of(copy.from, done), bytes, copy.kind};
    }
    last = co_await issue_copy(caller, part, queueing);
  }
  co_return last;
}

Task<CommandPtr> issue_fills(Caller& caller, Fill fill, driver::Queueing queueing) {
  CommandPtr last;
  for (Size done = 0, bytes = 0; done < fill.bytes; done += bytes) {
    bytes = bytes_in_mapping(caller, fill.target, done, fill.bytes);
    const Fill part =
        bytes == fill.bytes ? fill : Fill{part_of(fill.target, done), fill.value, bytes};
    last = co_await issue_fill(caller, part, queueing);
  }
  co_return last;
}

}  // namespace

Work copy_work(const Copy& copy) {
  require(copy.kind >= CopyKind::host_to_host && copy.kind <= CopyKind::inferred,
          Error::invalid_memcpy_direction);
  return make_work(Work::Type::copy, issue_copies, copy);
}

Work fill_work(const Fill& fill) { return make_work(Work::Type::fill, issue_fills, fill); }

Task<> transfer(Caller& caller, Work work, std::optional<Handle> stream,
                std::vector<CopyEnd> ends) {
  const bool is_fill = work.type == Work::Type::fill;
  if (!stream) {
    work.issue = [issue = std::move(work.issue)](Caller& issuer, driver::Queueing queueing) {
      queueing.to_others = driver::Queueing::ToOthers::ordered;
      return issue(issuer, std::move(queueing));
    };
  }
  Task<CommandPtr> submitting = caller.submit(caller.stream(stream.value_or(0)), std::move(work));
  const CommandPtr command = co_await submitting;
  if (!command || stream) co_return;
  std::vector<MemoryType> types;
  for (const CopyEnd& end : ends) {
    const auto found =
        caller.runtime.memory.find(end.address, end.device.value_or(caller.device()));
    types.push_back(found ? found->buffer.type : MemoryType::unregistered);
  }
  // As CUDA has it. Pageable memory that has been staged for a device is free again.
  const bool is_staged = types.back() == MemoryType::unregistered &&
                         !caller.runtime.process.pins_copied_memory() &&
                         !caller.facts().shares_tables;
  if (is_fill ? types.front() != MemoryType::host
              : types.front() == MemoryType::device &&
                    (types.back() == MemoryType::device || is_staged))
    co_return;
  const driver::Commands own{command};
  co_await caller.wait_for(own);
}

}  // namespace uvasim::runtime
