#include <fmt/format.h>

#include <memory>

#include "models/frontends/scenario/inspector.hpp"
#include "models/frontends/scenario/lifetime.hpp"
#include "models/frontends/scenario/series.hpp"
#include "models/frontends/scenario/thread_runner.hpp"
#include "models/hardware/cpu/access_streams.hpp"
#include "sim/formats/scenario/fill.hpp"

namespace uvasim::frontend {
namespace {

std::unique_ptr<cpu::AccessStream> stream_for(const scenario::HostAccess& access,
                                              VirtualAddress start, std::uint64_t seed) {
  if (access.pattern == scenario::Pattern::chase) {
    const std::uint64_t most_nodes = access.bytes / sizeof(std::uint64_t);
    return std::make_unique<cpu::ChaseStream>(start, access.count.value_or(most_nodes),
                                              !access.count);
  }
  const driver::AccessSeries series = series_of(access, seed);
  cpu::PatternStream::Shape shape{start, access.bytes, series.count,
                                  static_cast<std::uint32_t>(series.size)};
  if (access.write) shape.stored_value = access.value;
  return std::make_unique<cpu::PatternStream>(shape, series.pattern());
}

}  // namespace

Task<> ThreadRunner::perform(const scenario::HostAccess& access, bool opens_step) {
  // Steps that the scenario does not spell out leave the others' random numbers as they are.
  const std::uint64_t seed = opens_step && !is_implicit_ ? seeds_.next() : 0;
  driver::Operands operands = operands_in({});
  const driver::Pointer start = co_await operands.add_series(
      buffers_[access.at.buffer], std::nullopt, series_of(access, seed), access.write);
  if (access.pattern == scenario::Pattern::chase)
    co_await operands.add_exposed(std::nullopt, false);
  const driver::Commands earlier = access.wait ? operands.earlier_work() : operands.arrivals();
  co_await host_.wait_for(earlier);

  if (opens_step) {
    open(fmt::format("{} {}", access.write ? "write" : "read", buffers_.name(access.at.buffer)),
         access.bytes);
  }
  const auto stream = stream_for(access, start.address + offset_of(access.at), seed);
  co_await host_.execute(*stream);
  operands.finish();
}

Task<> ThreadRunner::perform(const scenario::Alloc& alloc) {
  open(buffers_.name(alloc.buffer), alloc.bytes);
  co_await buffers_.allocate(placement_, alloc.buffer, alloc.bytes, driver::Charge::full);
  if (is_implicit_) co_return;  // it is filled once all the declared buffers are there
  if (alloc.fill && !alloc.fill->is_zero && buffers_.is_on_host(alloc.buffer)) {
    const scenario::HostAccess writing = writing_of(alloc.buffer, alloc.bytes, alloc.fill.get());
    co_await perform(writing, false);
  }
  buffers_.fill(alloc.buffer, alloc.fill.get());
}

Task<> ThreadRunner::perform(const scenario::Free& free) {
  open(buffers_.name(free.buffer));
  if (buffers_[free.buffer]) co_await placement_.free(buffers_[free.buffer]);
}

Task<> ThreadRunner::perform(const scenario::Register& registration) {
  driver::Operands operands = operands_in({});
  const driver::Use use{buffers_[registration.buffer]};
  const driver::Pointer start = co_await operands.add(use);
  open(buffers_.name(registration.buffer));
  co_await host_.set_registered(start, buffers_.side_of(registration.device), registration.enable);
}

Task<> ThreadRunner::perform(const scenario::Map& map) {
  driver::Operands operands = operands_in({});
  const driver::Use use{buffers_[map.at.buffer]};
  const driver::Pointer start = co_await operands.add(use);
  const driver::MappingRequest request{buffers_.device_of(map.device), start + offset_of(map.at),
                                       map.bytes, map.direction};
  open(fmt::format("{} for {}", buffers_.name(map.at.buffer), buffers_.name_of(request.device)));
  Task<> call = map.enable ? host_.map_for_dma(request) : host_.unmap_for_dma(request);
  co_await call;
}

Task<> ThreadRunner::perform(const scenario::Peer& peer) {
  const driver::DeviceId device = buffers_.device_of(peer.device);
  const driver::DeviceId owner = buffers_.device_of(peer.to);
  open(fmt::format("{} to {}", buffers_.name_of(device), buffers_.name_of(owner)));
  co_await host_.set_peer_access(device, owner, peer.enable);
}

Task<> ThreadRunner::perform(const scenario::Advise& advise) {
  driver::Operands operands = operands_in({});
  const driver::Use use{buffers_[advise.at.buffer]};
  const driver::Pointer start = co_await operands.add(use);
  driver::Advice advice{advise.read_mostly};
  if (advise.preferred_location)
    advice.preferred_location = buffers_.side_of(advise.preferred_location);
  for (const scenario::NodeIndex node : advise.accessed_by)
    advice.accessed_by.push_back(buffers_.side_of(node));
  open(buffers_.name(advise.at.buffer));
  co_await host_.advise(start + offset_of(advise.at), advise.bytes, advice);
}

Task<> ThreadRunner::perform(const scenario::Sync& sync) {
  driver::Commands work;
  if (!sync.event.empty()) {
    open("event " + sync.event);
    work = workload_.events[{process_, sync.event}];
  } else if (!sync.stream.empty()) {
    open("stream " + sync.stream);
    work = driver::last_of(stream_named(sync.stream));
  } else if (sync.device) {
    open(buffers_.name_of(buffers_.device_of(*sync.device)));
    work = host_.process().work_of(buffers_.device_of(*sync.device));
  } else {
    open("");
    work = host_.process().all_work();
  }
  co_await host_.wait_for(work);
}

Task<> ThreadRunner::perform(const scenario::Expect& expect) {
  std::vector<Inspected> subjects;
  const std::array indices{std::optional(expect.buffer), expect.equals};
  for (const std::optional<scenario::BufferIndex> index : indices) {
    if (!index) continue;
    const driver::BufferPtr buffer = buffers_[*index];
    if (buffer && buffer->variable && buffer->process == process_)
      co_await placement_.half_on(buffer, {});
    Inspected& subject = subjects.emplace_back(Inspected{&buffers_.process_of(*index)});
    if (!buffer || buffer->halves.empty()) continue;
    subject.pieces = buffer->newest_pieces();
    subject.work = buffer->work();
  }
  open(buffers_.name(expect.buffer));
  is_handed_on_ = true;
  workload_.inspections.spawn(inspect(log_, *ticket_, expect.expectation, std::move(subjects)));
}

}  // namespace uvasim::frontend
