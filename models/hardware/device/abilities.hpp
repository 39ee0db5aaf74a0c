#pragma once

#include <functional>
#include <optional>
#include <string>

#include "models/hardware/device/dma_engine.hpp"
#include "sim/base/fault.hpp"

// What a device may offer the driver, which asks for these and never for its kind.

namespace uvasim {

namespace gpu {
class KernelSource;
struct GpuSettings;
}  // namespace gpu

/// The driver's side of a fault buffer and access counters.
class FaultHandler {
 public:
  virtual ~FaultHandler() = default;
  /// Returns false if the fault is fatal. Otherwise calls `replay` later, to have it tried again.
  virtual bool take_fault(const PageTable& table, VirtualAddress address, bool is_write,
                          std::function<void()> replay) = 0;
  virtual void count_remote_accesses(const PageTable& table, VirtualAddress address,
                                     std::uint32_t count) = 0;
  /// Whether that could lead to anything.
  virtual bool counts_accesses(const PageTable& table, VirtualAddress address) const = 0;
};

/// Page tables of its own, whose faults it can replay. Its engines take virtual addresses.
class Paging {
 public:
  virtual ~Paging() = default;
  virtual const TableSettings& table_settings() const = 0;
  virtual std::uint64_t page_size() const = 0;
  virtual EngineMmu& engine_mmu() = 0;
  virtual void set_fault_handler(FaultHandler& handler) = 0;
  virtual void invalidate_tlbs(SpaceId space, VirtualAddress address, std::uint64_t bytes) = 0;
  /// Migrations have engines of their own, since a copy may be waiting for one.
  virtual DmaEngine& paging_engine(bool is_inward) = 0;
};

/// SMs. A device that has them also has Paging.
class Kernels {
 public:
  virtual ~Kernels() = default;
  virtual const gpu::GpuSettings& gpu_settings() const = 0;
  /// Of their blocks, added up over the kernels that run.
  virtual double share_done() const = 0;
  /// Throws a MachineFault, with no device, if the kernel faults. One that is preloaded has no
  /// latency to start.
  virtual Task<> run_kernel(gpu::KernelSource& kernel, const PageTable& table,
                            bool is_preloaded) = 0;
};

/// Engines that fetch lists of descriptors when a doorbell rings, and interrupt when they are done.
class DescriptorLists {
 public:
  struct Queue {
    std::uint32_t channel = 0;
    std::uint64_t descriptor_size = 0;  // the most that one may move
    Semaphore owner;                    // the driver's, from writing a list until its interrupt
    std::function<void(std::optional<Fault>)> interrupt;  // set by the driver
  };

  virtual ~DescriptorLists() = default;
  virtual Queue& queue_for(bool is_outward) = 0;
};

/// Registers in its BAR, by which a workload itself has it transfer.
class Registers {
 public:
  virtual ~Registers() = default;
  /// The CPU is about to write this bus address to one.
  virtual void allow_transfers_at(PhysicalAddress address) = 0;
  /// That of a transfer that has failed since the last call.
  virtual std::optional<Fault> take_fault() = 0;
  /// Calls back later, with whether that interrupt came in time.
  virtual void take_interrupt(std::uint32_t vector, Time timeout,
                              std::function<void(bool)> done) = 0;
  /// What it answered to the last access that it refused.
  virtual const std::string& last_refusal() const = 0;
};

}  // namespace uvasim
