#include "models/driver/host_process.hpp"

#include <algorithm>

#include "models/driver/driver.hpp"

namespace uvasim::driver {

HostProcess::HostProcess(Driver& driver, Pasid pasid)
    : driver_(&driver), process_(&driver.processes[pasid]), pasid_(pasid) {
  for (DeviceId device = 0; device < device_count(); ++device) {
    if (is_gpu(device)) gpus_.push_back(device);
  }
}

std::vector<HostProcess> processes_of(Driver& driver) {
  std::vector<HostProcess> all;
  while (all.size() < driver.processes.size())
    all.emplace_back(driver, static_cast<Pasid>(all.size()));
  return all;
}

EventQueue& HostProcess::events() const { return driver_->context.events(); }

std::size_t HostProcess::device_count() const { return driver_->hardware.devices.size(); }

const std::string& HostProcess::name_of(Side side) const { return driver_->hardware.name_of(side); }

std::optional<std::size_t> HostProcess::find_memory_node(std::string_view name) const {
  const std::vector<Expander*>& nodes = driver_->hardware.expanders;
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    if (nodes[node]->node_name == name) return node;
  }
  return std::nullopt;
}

bool HostProcess::is_gpu(Side side) const {
  return side && driver_->hardware.kernels(*side) != nullptr;
}

const gpu::GpuSettings& HostProcess::gpu_settings(DeviceId gpu) const {
  return driver_->hardware.kernels(gpu)->gpu_settings();
}

DeviceFacts HostProcess::facts_of(DeviceId id) const {
  const Device& device = *driver_->hardware.devices[id];
  const AccessGrants& grants = process_->memory.grants();
  return {device.is_integrated(),
          device.attachment.is_coherent,
          process_->memory.spaces().is_separate(id),
          grants.shares_tables(id) || grants.faults_on_pageable_memory(id),
          grants.shares_tables(id),
          grants.style_of_pageable_memory().has_value(),
          device.is_integrated() ? host_memory_bytes() : device.memory.usable_size};
}

std::uint64_t HostProcess::host_memory_bytes() const {
  return driver_->hardware.cpu.memory.usable_size;
}

std::uint64_t HostProcess::host_page_size() const {
  return driver_->hardware.cpu.settings.page_size;
}

std::uint64_t HostProcess::free_bytes_of(DeviceId device) const {
  const Side side = facts_of(device).is_integrated ? std::nullopt : Side(device);
  return driver_->system.pool(side).free_bytes_in(block_bytes);
}

bool HostProcess::are_linked(DeviceId from, DeviceId to) const {
  return driver_->hardware.are_linked(from, to);
}

CallTimes HostProcess::times() const {
  const DriverSettings& settings = driver_->settings;
  return {settings.call_time, settings.launch_time, settings.completion_latency};
}

bool HostProcess::uses_memory_in_place() const {
  return driver_->settings.default_memory != DefaultMemory::mirrored;
}

bool HostProcess::pins_copied_memory() const {
  return driver_->settings.mirror_memory == HostMemory::pinned;
}

std::optional<Place> HostProcess::find(Pointer pointer) const {
  return process_->memory.spaces().find(pointer);
}

Place HostProcess::locate(Pointer start, std::uint64_t bytes) const {
  return process_->planner.locate(start, bytes, "range");
}

VirtualAddress HostProcess::address_for(DeviceId device, Pointer pointer) const {
  return process_->memory.spaces().address_for(device, pointer);
}

void HostProcess::explain(Side side, Fault& fault) const {
  process_->memory.spaces().explain(side, fault);
}

bool HostProcess::is_mapped(Side side, VirtualAddress address, bool is_write) const {
  return allows(process_->memory.tables().of(side).look_up(address), is_write);
}

// Sides that share a space have the same address for it, whether or not they may use it.
BufferResult HostProcess::describe(const Allocation& allocation) const {
  const AddressSpaces& spaces = process_->memory.spaces();
  const Side owner = allocation.owner();
  BufferResult result{allocation.name(), driver_->hardware.memory_of(allocation),
                      allocation.bytes()};
  for (std::size_t place = 0; place <= device_count(); ++place) {
    const Side side = place == 0 ? std::nullopt : Side(place - 1);
    const bool shares_space = !spaces.is_separate(side) && !spaces.is_separate(owner);
    if (shares_space || (side && allocation.is_reachable_by(*side))) {
      result.addresses.emplace_back(name_of(side), allocation.address_on(side).value);
    }
  }
  return result;
}

AllocationPtr HostProcess::assume(const AllocationRequest& request) const {
  return process_->memory.allocate_on_host(request);
}

Borrowed HostProcess::borrow(const AllocationRequest& request) const {
  Borrowed made = process_->memory.until_done(assume(request));
  populate(*made.start.allocation);
  return made;
}

void HostProcess::drop(const AllocationPtr& assumed) const { process_->memory.free(assumed); }

void HostProcess::populate(Allocation& allocation) const { process_->memory.populate(allocation); }

void HostProcess::map_in_place(const AllocationPtr& populated) const {
  process_->memory.map_in_place(populated);
}

void HostProcess::make_untouched(const Allocation& allocation) const {
  process_->memory.make_untouched(allocation);
}

void HostProcess::read(const Place& from, std::span<std::byte> out) const {
  process_->memory.read(*from.allocation, from.offset, out);
}

void HostProcess::write(const Place& to, std::uint64_t bytes, const Writer& writer) const {
  process_->memory.write(*to.allocation, to.offset, bytes, writer);
}

void HostProcess::declare_filled(const Allocation& allocation) const {
  driver_->observers.notify(&Observer::on_fill, allocation, 0, allocation.bytes());
}

Commands HostProcess::all_work() const { return process_->streams.last_of_all(); }

Commands HostProcess::work_of(DeviceId device) const {
  return process_->streams.last_of_device(device);
}

Commands HostProcess::work_before(const Queueing& queueing) const {
  return process_->streams.before_next(queueing);
}

Commands HostProcess::work_that_may_use(const Allocation& allocation) const {
  const Side home = allocation.home();
  if (!home) return all_work();
  Commands work;
  for (DeviceId device = 0; device < device_count(); ++device) {
    // What stands in for a device's memory is used only by those that would have reached that.
    const bool reaches =
        allocation.owner()
            ? allocation.is_reachable_by(device)
            : device == home || process_->memory.grants().has_peer_access(device, *home);
    if (!reaches && !allocation.copied_by.contains(device)) continue;
    for (const CommandPtr& command : work_of(device)) work.push_back(command);
  }
  return work;
}

std::vector<Fault> HostProcess::take_unseen_faults() const {
  std::vector<Fault> faults;
  for (Device* device : driver_->hardware.devices) {
    if (device->registers() == nullptr) continue;
    if (std::optional<Fault> fault = device->registers()->take_fault()) faults.push_back(*fault);
  }
  return faults;
}

void HostProcess::end_warm_up(const std::function<void()>& reset) const {
  reset();
  driver_->log.end_warm_up();
  driver_->system.restart_peak();
}

KernelServices& HostProcess::services(DeviceId gpu) const {
  return process_->launcher.services(gpu);
}

void HostProcess::place_managed_variables(const ptx::Module& module, VirtualAddress address) const {
  process_->launcher.place_managed_variables(module, address);
}

void HostProcess::unload(DeviceId gpu) const { process_->launcher.unload(gpu); }

void HostProcess::set_halted(bool is_halted) const { process_->launcher.is_halted = is_halted; }

void HostProcess::confine(VirtualAddress start, std::uint64_t bytes) const {
  process_->memory.spaces().confine(start, bytes);
}

PhysicalMemory& HostProcess::host_frames() const { return driver_->hardware.cpu.memory.storage; }

void HostProcess::attach(ProgramHooks hooks) const {
  driver_->hooks.attached[pasid_] = std::move(hooks);
}

std::optional<HostProcess> HostProcess::start_another() const {
  constexpr std::size_t most_processes = 64;
  if (driver_->processes.size() == most_processes) return std::nullopt;
  const auto pasid = static_cast<Pasid>(driver_->processes.size());
  driver_->processes.emplace_back(*driver_, pasid);
  return HostProcess(*driver_, pasid);
}

void HostProcess::provide_core(std::uint32_t core) const {
  cpu::Cpu& cpu = driver_->hardware.cpu;
  while (core >= cpu.cores.size()) cpu.add_core();
}

bool HostProcess::are_touches_watched() const {
  return std::ranges::any_of(driver_->observers, &Observer::wants_host_touches);
}

}  // namespace uvasim::driver
