#pragma once

#include <cstdint>
#include <deque>

#include "models/hardware/device/device.hpp"
#include "models/hardware/gpu/engines/compute_engine.hpp"

namespace uvasim::gpu {

class Gpu : public Device, private Paging, private Kernels {
 public:
  Gpu(const sc_core::sc_module_name& name, const Context& context, const GpuSettings& gpu_settings,
      const Attachment& place);

  Paging* paging() override { return this; }
  Kernels* kernels() override { return this; }
  DmaEngine& copy_engine(CopyDirection direction) override {
    return copy_engines_[static_cast<std::size_t>(direction) % copy_engines_.size()];
  }
  std::string describe_progress() const override { return compute.describe_progress(); }

  const GpuSettings settings;
  GpuMmu mmu;
  ComputeEngine compute;

 private:
  const TableSettings& table_settings() const override { return settings.walker.table; }
  std::uint64_t page_size() const override { return settings.page_size; }
  EngineMmu& engine_mmu() override { return mmu; }
  void set_fault_handler(FaultHandler& handler) override { mmu.set_fault_handler(handler); }
  void invalidate_tlbs(SpaceId space, VirtualAddress address, std::uint64_t bytes) override {
    mmu.invalidate(space, address, bytes);
    compute.invalidate_tlbs(space, address, bytes);
  }
  DmaEngine& paging_engine(bool is_inward) override { return paging_engines_[is_inward ? 0 : 1]; }

  const GpuSettings& gpu_settings() const override { return settings; }
  double share_done() const override { return compute.share_done(); }
  Task<> run_kernel(KernelSource& kernel, const PageTable& table, bool is_preloaded) override {
    return compute.run(kernel, table, is_preloaded);
  }

  std::deque<DmaEngine> copy_engines_;
  std::deque<DmaEngine> paging_engines_;
};

}  // namespace uvasim::gpu
