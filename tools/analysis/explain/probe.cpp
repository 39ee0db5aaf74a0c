#include "tools/analysis/explain/probe.hpp"

#include <cstring>

#include "models/hardware/common/machine_fault.hpp"
#include "models/hardware/cpu/access_streams.hpp"

namespace uvasim::explain {
namespace {

// The comparison never holds; it keeps the load from being optimised away.
constexpr std::string_view probe_kernels = R"(.version 7.0
.target sm_70
.address_size 64
.visible .entry load_byte(.param .u64 pointer) {
  .reg .b64 %address; .reg .b32 %byte; .reg .pred %never;
  ld.param.u64 %address, [pointer];
  ld.global.u8 %byte, [%address];
  setp.eq.u32 %never, %byte, 256;
  @%never trap;
  ret;
}
.visible .entry store_byte(.param .u64 pointer) {
  .reg .b64 %address;
  ld.param.u64 %address, [pointer];
  st.global.u8 [%address], 0;
  ret;
}
)";

}  // namespace

Probe::Probe(Environment& environment, driver::Driver& driver, driver::Process& process)
    : environment_(environment),
      driver_(driver),
      process_(process),
      host_({driver, process.memory.tables().pasid()}, 0),
      module_(ptx::load_module({"the probe", std::string(probe_kernels)})) {}

Task<> Probe::access(driver::Side side, driver::Pointer pointer, bool is_write) {
  if (!side) return by_cpu(pointer.address, is_write);
  return driver_.hardware.kernels(*side) != nullptr ? by_kernel(*side, pointer, is_write)
                                                    : by_dma(*side, pointer, is_write);
}

Task<> Probe::by_cpu(VirtualAddress address, bool is_write) {
  cpu::PatternStream::Shape shape{address, 1, 1, 1};
  if (is_write) shape.stored_value = 0;
  cpu::PatternStream stream(shape, AddressPattern(1, 1));
  const Time start = environment_.events.now();
  co_await driver_.hardware.cpu.cores.front().execute(*this, stream);
  note_rest(driver_.hardware.cpu.node_name, environment_.events.now() - start,
            "the core's own time");
}

Task<> Probe::by_kernel(driver::DeviceId gpu, driver::Pointer pointer, bool is_write) {
  const VirtualAddress address = process_.memory.spaces().address_for(gpu, pointer);
  driver::LaunchRequest request{gpu, module_.get(),
                                module_->find_kernel(is_write ? "store_byte" : "load_byte")};
  request.parameters.resize(sizeof address.value);
  std::memcpy(request.parameters.data(), &address.value, sizeof address.value);
  request.named = {{pointer}};
  Task call = host_.launch(std::move(request), {});
  const driver::CommandPtr command = co_await call;
  co_await finish(command);
}

Task<> Probe::by_dma(driver::DeviceId device, driver::Pointer pointer, bool is_write) {
  Task call = host_.dma({.device = device,
                         .start = pointer,
                         .is_write = is_write,
                         .size = 1,
                         .count = 1,
                         .window = 1},
                        {});
  const driver::CommandPtr command = co_await call;
  co_await finish(command);
  note_rest(driver_.hardware.name_of(device), command->end - command->start,
            "the DMA engine's own time");
}

Task<> Probe::finish(driver::CommandPtr command) {
  co_await command->done.wait();
  if (command->fault) throw MachineFault(*command->fault);
}

void Probe::note_rest(const std::string& part, Time total, std::string_view event) {
  const Time rest = total - Attempt{"", environment_.journal->hops}.time();
  if (rest > Time::zero()) Witness({environment_, part}).note(rest, "{}", event);
}

Task<> Probe::handle_page_fault(VirtualAddress address, bool is_write) {
  const Witness driver(driver_.context);
  const std::size_t mark = driver.mark();
  const Time start = environment_.events.now();
  co_await process_.memory.handle_page_fault(address, is_write);
  driver.take_back(mark);
  driver.note(environment_.events.now() - start, "serves the page fault");
}

}  // namespace uvasim::explain
