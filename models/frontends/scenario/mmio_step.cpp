#include <fmt/format.h>

#include "models/frontends/scenario/series.hpp"
#include "models/frontends/scenario/thread_runner.hpp"

namespace uvasim::frontend {
namespace {

driver::Use use_by_device(const driver::BufferPtr& buffer) {
  const driver::Ranges whole = buffer ? buffer->whole() : driver::Ranges();
  return {.buffer = buffer, .needs = whole, .writes = whole, .is_by_device = true};
}

}  // namespace

Task<> ThreadRunner::perform(const scenario::Mmio& mmio) {
  const driver::DeviceRegister at{buffers_.device_of(mmio.device), mmio.offset, mmio.size};
  const std::string place = fmt::format("{} at {:#x}", buffers_.name_of(at.device), at.offset);

  // The device may use what it has been given at any time, and nobody is told. So whatever may
  // start it, or see it end, counts as its write.
  std::set<scenario::BufferIndex>& handed_out = workload_.handed_out[at.device];
  const std::set<scenario::BufferIndex> earlier = handed_out;
  driver::Operands operands = operands_in({});
  for (const scenario::BufferIndex index : earlier) {
    const driver::Use use = use_by_device(buffers_[index]);
    co_await operands.add(use);
  }
  const driver::Commands copies = operands.arrivals();
  co_await host_.wait_for(copies);

  if (mmio.interrupt) {
    open(fmt::format("{} of {}", *mmio.interrupt, buffers_.name_of(at.device)));
    co_await host_.await_interrupt(at.device, *mmio.interrupt, *mmio.timeout);
  } else if (mmio.address_of) {
    const driver::Use use = use_by_device(buffers_[mmio.address_of->buffer]);
    driver::Operands given = operands_in({});
    const driver::Pointer start = co_await given.add(use);
    const driver::Commands work = given.earlier_work();
    co_await host_.wait_for(work);
    given.finish();
    if (use.buffer && use.buffer->is_mirrored) handed_out.insert(mmio.address_of->buffer);
    open(fmt::format("address of {} to {}", buffers_.name(mmio.address_of->buffer), place));
    co_await host_.write_address(at, start + offset_of(*mmio.address_of));
  } else if (mmio.write) {
    open(fmt::format("{:#x} to {}", *mmio.value, place));
    co_await host_.write_register(at, *mmio.value);
  } else if (mmio.timeout) {
    open(fmt::format("{} until {:#x}", place, *mmio.value));
    co_await host_.poll_register(at, *mmio.value, *mmio.timeout);
  } else {
    const Time start = events_.now();
    const std::uint64_t value = co_await host_.read_register(at);
    open(fmt::format("{:#x} from {}", value, place));
    step_start_ = start;
    log_.entry_of(*ticket_).value = value;
    if (!mmio.value) co_return;
    std::optional<std::string> mismatch;
    if (value != *mmio.value) {
      mismatch = fmt::format("{} holds {:#x}, not {:#x}", place, value, *mmio.value);
    }
    log_.judge_expectation(*ticket_, std::move(mismatch));
  }
}

}  // namespace uvasim::frontend
