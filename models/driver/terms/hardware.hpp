#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "models/driver/terms/allocation.hpp"
#include "models/hardware/cpu/cpu.hpp"
#include "models/hardware/device/device.hpp"
#include "models/hardware/expander/expander.hpp"
#include "models/hardware/iommu/iommu.hpp"

namespace uvasim::driver {

/// BARs lie from here upwards; the host's memory, and the addresses that the IOMMU maps, below.
inline constexpr std::uint64_t first_bar_address = 16 * TiB;

/// The parts that the driver commands. A DeviceId is a place in `devices`.
struct Hardware {
  cpu::Cpu& cpu;
  std::vector<Iommu*> iommus;  // by socket; they have the same settings
  std::vector<Device*> devices;
  std::vector<Expander*> expanders;

  const IommuSettings& iommu_settings() const { return iommus.front()->settings(); }
  bool translates() const { return iommus.front()->translates(); }
  Iommu& iommu_of(DeviceId device) const { return *iommus[devices[device]->attachment.socket]; }

  /// The time of the devices' own driver, if they are one that has such a time.
  Time own_time_or(Time usual, std::span<const DeviceId> those, Time OwnCallSettings::*time) const {
    const Time own = those.size() == 1 ? devices[those[0]]->common_settings.calls.*time : Time();
    return own > Time::zero() ? own : usual;
  }

  /// Null for a device that lacks it.
  Paging* paging(DeviceId device) const { return devices[device]->paging(); }
  Kernels* kernels(DeviceId device) const { return devices[device]->kernels(); }
  Registers* registers(DeviceId device) const { return devices[device]->registers(); }

  /// Whether some device works without a command of the driver's.
  bool has_unseen_work() const { return std::ranges::any_of(devices, &Device::registers); }

  /// The side if it is a GPU, or else the first.
  Side gpu_near(Side side) const {
    if (side && kernels(*side) != nullptr) return side;
    for (DeviceId device = 0; device < devices.size(); ++device) {
      if (kernels(device) != nullptr) return device;
    }
    return std::nullopt;
  }

  const std::string& name_of(Side side) const {
    return side ? devices[*side]->node_name : cpu.node_name;
  }
  /// As a scenario's `memory` has it: "pageable", "pinned", "managed", or the name of a device or a
  /// memory node.
  std::string memory_of(const Allocation& allocation) const {
    const AllocationRequest& request = allocation.request;
    if (allocation.owner()) return name_of(allocation.owner());
    if (request.expander) return expanders[*request.expander]->node_name;
    constexpr std::array on_host{"pageable", "pinned", "managed"};
    return on_host.at(static_cast<std::size_t>(request.kind));
  }
  /// Whether any table promotes pages, for which the OS then aligns addresses and frames.
  bool promotes() const {
    bool any = cpu.settings.process_table().promotion || iommu_settings().walker.table.promotion;
    for (DeviceId device = 0; device < devices.size(); ++device) {
      any = any || (paging(device) != nullptr && paging(device)->table_settings().promotion);
    }
    return any;
  }
  std::uint64_t alignment_of(const Allocation& allocation) const {
    const bool may_be_promoted =
        allocation.mapped_bytes >= PageTable::promoted_page_size && promotes();
    return std::max(allocation.page_size, may_be_promoted ? PageTable::promoted_page_size : 0);
  }
  bool is_coherent(DeviceId device) const { return devices[device]->attachment.is_coherent; }
  /// Whether a link beside the PCIe tree leads from one to the other's memory.
  bool are_linked(DeviceId from, DeviceId to) const {
    return devices[from]->attachment.peers.child_of(devices[to]->attachment.bar.value).has_value();
  }

  /// To be awaited: the CPU's request to a BAR, until it has landed or is answered.
  auto send(const pcie::BusRequest& request) const {
    return answer<pcie::BusStatus>([&bus = cpu.commands, request](pcie::Requester::Done done) {
      bus.submit(request, std::move(done));
    });
  }
  auto send(DeviceId device, Message message, std::span<std::byte> data) const {
    return send({.is_write = message == Message::doorbell,
                 .address = devices[device]->attachment.bar,
                 .data = data,
                 .message = message});
  }
};

}  // namespace uvasim::driver
