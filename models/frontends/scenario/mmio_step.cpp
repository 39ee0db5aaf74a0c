#include <fmt/format.h>

#include "models/frontends/scenario/thread_runner.hpp"

namespace uvasim::frontend {

Task<> ThreadRunner::perform(const scenario::Mmio& mmio) {
  const driver::DeviceRegister at{buffers_.device_of(mmio.device), mmio.offset, mmio.size};
  const std::string place = fmt::format("{} at {:#x}", buffers_.name_of(at.device), at.offset);

  if (mmio.address_of) {
    // From here on the device may read or write the buffer, and nobody is told.
    const Operand operand = co_await bring(mmio.address_of->buffer, std::nullopt, {}, true);
    const driver::Commands earlier = operand.buffer->latest_work();
    co_await host_.wait_for(earlier);
    if (operand.is_written) operand.buffer->note_write(*operand.instance);
    open(fmt::format("address of {} to {}", operand.buffer->declared->name, place));
    co_await host_.write_address(at, operand.at(*mmio.address_of));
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
    log_.note_value(*ticket_, value);
    if (!mmio.value) co_return;
    std::optional<std::string> mismatch;
    if (value != *mmio.value) {
      mismatch = fmt::format("{} holds {:#x}, not {:#x}", place, value, *mmio.value);
    }
    log_.judge_expectation(*ticket_, std::move(mismatch));
  }
}

}  // namespace uvasim::frontend
