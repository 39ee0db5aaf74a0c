// The uvasim command, with a DMA engine that Verilator has made of copier.v.

#include <Vcopier.h>

#include <uvasim/axi.hpp>
#include <uvasim/command.hpp>

namespace {

struct Copier {
  explicit Copier(uvasim::api::Slot& slot)
      : bridge("bridge", slot, {[this] { rtl.eval(); }, rtl.clk, rtl.rst_n}) {
    bridge.set_registers(UVASIM_AXI_LITE_PINS(rtl, s_), 5);
    bridge.add_master(UVASIM_AXI_PINS(rtl, m_), static_cast<unsigned>(slot.setting("bursts")));
    bridge.add_interrupt(rtl.irq);
  }

  // With a context of its own, a model starts no threads, and may be made again in the next run.
  std::unique_ptr<VerilatedContext> context = [] {
    auto own = std::make_unique<VerilatedContext>();
    own->threads(1);
    return own;
  }();
  Vcopier rtl{context.get()};
  uvasim::api::AxiBridge bridge;
};

}  // namespace

int main(int argc, char** argv) {
  uvasim::api::add_device_model(
      "copier", [](uvasim::api::Slot& slot) { return std::make_shared<Copier>(slot); },
      {{"bursts", 64, "Reads, and writes, that the bridge takes at once", 1, 4096}});
  return uvasim::api::run_command_line(argc, argv);
}
