#pragma once

#include <map>

#include "models/driver/terms/hardware.hpp"

namespace uvasim::driver {

/// A process's page tables: the CPU's, and one on each GPU.
class ProcessTables {
 public:
  ProcessTables(const Context& driver, const Hardware& hardware, Pasid pasid)
      : environment_(driver.environment()), hardware_(hardware), pasid_(pasid) {
    add(std::nullopt, Iommu::first_process_space + pasid, hardware.cpu.memory,
        hardware.cpu.settings.process_table());
    for (DeviceId device = 0; device < hardware.devices.size(); ++device) {
      if (const Paging* paging = hardware.paging(device))
        add(device, pasid, hardware.devices[device]->memory, paging->table_settings());
    }
  }

  Pasid pasid() const { return pasid_; }
  /// An FPGA has none.
  bool exists_on(Side side) const { return tables_.contains(side); }
  PageTable& of(Side side) { return tables_.at(side); }
  const PageTable& of(Side side) const { return tables_.at(side); }

  /// Shoots the range down from the side's TLBs too.
  void unmap(Side side, VirtualAddress address, std::uint64_t bytes) {
    PageTable& table = of(side);
    table.unmap(address, bytes);
    if (side) {
      hardware_.paging(*side)->invalidate_tlbs(table.id(), address, bytes);
      return;
    }
    hardware_.cpu.mmu.invalidate(table.id(), address, bytes);
  }

  /// Whether the GPU has walked to the block at this address since it was last asked.
  bool take_accessed(DeviceId gpu, VirtualAddress block, std::uint64_t bytes) {
    hardware_.paging(gpu)->invalidate_tlbs(of(gpu).id(), block, bytes);
    return of(gpu).take_accessed(block);
  }

 private:
  void add(Side side, int id, MemorySystem& memory, const TableSettings& settings) {
    tables_.try_emplace(side, static_cast<SpaceId>(id), memory.storage, memory.table_frames,
                        settings, Context(environment_, hardware_.name_of(side)));
  }

  Environment& environment_;
  const Hardware& hardware_;
  Pasid pasid_;
  std::map<Side, PageTable> tables_;
};

}  // namespace uvasim::driver
