#include <fmt/format.h>

#include "models/driver/driver.hpp"
#include "models/driver/host_thread.hpp"
#include "models/hardware/common/machine_fault.hpp"

namespace uvasim::driver {

Task<std::uint64_t> HostThread::read_register(DeviceRegister at) {
  const ScopeGuard scope = driver_.log.during(Activity::host_access);
  const Time start = events_.now();
  std::uint64_t value = 0;
  co_await access_register(at, false, value);
  note_work(Activity::host_access, start);
  co_return value;
}

Task<> HostThread::write_register(DeviceRegister at, std::uint64_t value) {
  const ScopeGuard scope = driver_.log.during(Activity::host_access);
  const Time start = events_.now();
  co_await access_register(at, true, value);
  note_work(Activity::host_access, start);
}

Task<> HostThread::write_address(DeviceRegister at, Pointer pointer) {
  const PhysicalAddress address = process_.traffic.locate(at.device, pointer).address;
  if (at.size < sizeof address.value && address.value >> 8 * at.size != 0) {
    throw MachineFault(FaultKind::illegal_address, own_.name_of(at.device),
                       fmt::format("its address for the buffer, {:#x}, does not fit in {} bytes; "
                                   "lower its address_bits",
                                   address.value, at.size),
                       pointer.address.value);
  }
  driver_.hardware.registers(at.device)->allow_transfers_at(address);
  const Place place = own_.find(pointer).value();
  driver_.observers.notify(&Observer::on_fill, *place.allocation, place.offset,
                           place.allocation->bytes() - place.offset);
  co_await write_register(at, address.value);
}

Task<> HostThread::poll_register(DeviceRegister at, std::uint64_t value, Time timeout) {
  constexpr Time least_interval = 1ns;  // links and models may be set to take no time
  const ScopeGuard scope = driver_.log.during(Activity::polling);
  const Time start = events_.now();
  for (std::uint64_t seen = 0;;) {
    const Time next = events_.now() + least_interval;
    co_await access_register(at, false, seen);
    if (seen == value) break;
    if (events_.now() - start >= timeout) {
      throw MachineFault(
          FaultKind::watchdog, own_.name_of(at.device),
          fmt::format("its register at {:#x} holds {:#x}, not {:#x}, after {}; if it "
                      "needs longer, raise the step's timeout",
                      at.offset, seen, value, format_setting(SettingKind::time, timeout)));
    }
    co_await events_.until(next);
  }
  note_work(Activity::polling, start);
}

Task<> HostThread::await_interrupt(DeviceId device, std::uint32_t vector, Time timeout) {
  const ScopeGuard scope = driver_.log.during(Activity::polling);
  const Time start = events_.now();
  Registers& registers = *driver_.hardware.registers(device);
  const bool has_come =
      co_await answer<bool>([&](auto done) { registers.take_interrupt(vector, timeout, done); });
  if (std::optional<Fault> failed = registers.take_fault()) throw MachineFault(*failed);
  if (!has_come) {
    throw MachineFault(
        FaultKind::watchdog, own_.name_of(device),
        fmt::format(
            "its interrupt {} has not come after {}; if it needs longer, raise the step's timeout",
            vector, format_setting(SettingKind::time, timeout)));
  }
  co_await events_.sleep(settings_.interrupt_time);
  note_work(Activity::polling, start);
}

Task<> HostThread::access_register(DeviceRegister at, bool is_write, std::uint64_t& value) {
  const Device& device = *driver_.hardware.devices[at.device];
  Registers& registers = *driver_.hardware.registers(at.device);
  const auto fault = [&](FaultKind kind, const std::string& reason) {
    return MachineFault(kind, device.node_name,
                        fmt::format("a {} of {} bytes at {:#x} of its BAR, {}",
                                    is_write ? "write" : "read", at.size, at.offset, reason),
                        device.attachment.bar.value + at.offset);
  };
  if (at.offset % at.size != 0) throw fault(FaultKind::misaligned_address, "which is not aligned");
  if (at.offset + at.size > device.common_settings.bar_size) {
    throw fault(FaultKind::illegal_address, "which is beyond its bar.size");
  }
  const pcie::BusRequest request{is_write, device.attachment.bar + at.offset,
                                 std::as_writable_bytes(std::span(&value, 1)).first(at.size)};
  const pcie::BusStatus status = co_await driver_.hardware.send(request);
  if (std::optional<Fault> failed = registers.take_fault()) throw MachineFault(*failed);
  if (status != pcie::BusStatus::done) {
    throw fault(FaultKind::illegal_address, "to which it answered " + registers.last_refusal());
  }
}

}  // namespace uvasim::driver
