#pragma once

#include <memory>

#include "models/driver/driver.hpp"
#include "models/driver/host_thread.hpp"
#include "tools/analysis/explain/explanation.hpp"

namespace uvasim::explain {

/// Makes single accesses as each kind of node does: a core's load or store, a kernel of one
/// thread, or a DMA transfer. Their hops go into the journal.
class Probe : private cpu::Process {
 public:
  Probe(Environment& environment, driver::Driver& driver, driver::Process& process);

  /// Throws a MachineFault, with the journal as far as the access came.
  Task<> access(driver::Side side, driver::Pointer pointer, bool is_write);

 private:
  Task<> by_cpu(VirtualAddress address, bool is_write);
  Task<> by_kernel(driver::DeviceId gpu, driver::Pointer pointer, bool is_write);
  Task<> by_dma(driver::DeviceId device, driver::Pointer pointer, bool is_write);
  Task<> finish(driver::CommandPtr command);
  /// Notes what the hops leave of `total`.
  void note_rest(const std::string& part, Time total, std::string_view event);

  const PageTable& table() const override { return process_.memory.table(); }
  Task<> handle_page_fault(VirtualAddress address, bool is_write) override;

  Environment& environment_;
  driver::Driver& driver_;
  driver::Process& process_;
  driver::HostThread host_;
  std::shared_ptr<const ptx::Module> module_;
};

}  // namespace uvasim::explain
