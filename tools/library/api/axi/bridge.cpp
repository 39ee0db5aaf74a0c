#include "models/hardware/external/external_device.hpp"
#include "tools/library/api/axi/master_port.hpp"
#include "tools/library/api/axi/register_port.hpp"

namespace uvasim::api {
namespace {

constexpr int reset_cycles = 16;

void require_data_pins(const AxiPins& pins, bool needs_both) {
  const std::size_t reads = pins.rdata.bytes();
  const std::size_t writes = pins.wdata.bytes();
  const std::size_t width = std::max(reads, writes);
  const bool may_differ = !needs_both && std::min(reads, writes) == 0;
  if (!std::has_single_bit(width) || (reads != writes && !may_differ) ||
      (pins.wstrb.exists() && 8 * pins.wstrb.bytes() < width))
    throw uvasim::InputError({},
                             "an AXI port needs rdata and wdata of one width, which is a power of "
                             "two, and a strobe for each byte");
}

}  // namespace

struct AxiBridge::Inside {
  struct Line {
    Pin pin;
    std::uint32_t vector = 0;
    bool was_high = false;
  };

  void edge(std::uint64_t level) const {
    core.clock.set(level);
    core.eval();
  }

  void drive() {
    for (axi::MasterPort& master : masters) master.drive();
    if (registers) registers->drive();
    edge(0);
  }

  // In no simulated time, since a card is out of reset long before its driver comes.
  void reset() {
    core.reset.set(core.is_reset_active_low ? 0 : 1);
    for (int cycle = 0; cycle < 2 * reset_cycles; ++cycle) edge(cycle % 2);
    core.reset.set(core.is_reset_active_low ? 1 : 0);
    drive();
  }

  void cycle() {
    for (axi::MasterPort& master : masters) master.sample();
    if (registers) registers->sample();
    edge(1);
    drive();
    for (Line& line : lines) {
      const bool is_high = line.pin.get() != 0;
      if (is_high && !line.was_high) slot.interrupt(line.vector);
      line.was_high = is_high;
    }
  }

  Slot slot;
  Core core;
  std::uint64_t cycles = 0;
  std::optional<axi::Sender> sender;
  std::deque<axi::MasterPort> masters;
  std::optional<axi::RegisterPort> registers;
  std::vector<Line> lines;
};

AxiBridge::AxiBridge(const sc_core::sc_module_name& name, Slot& slot, Core core)
    : sc_module(name), inside_(new Inside{slot, std::move(core)}) {
  SC_HAS_PROCESS(AxiBridge);
  SC_METHOD(tick);
}

AxiBridge::~AxiBridge() = default;

void AxiBridge::add_master(const AxiPins& pins, unsigned bursts) {
  require_data_pins(pins, false);
  if (!inside_->sender)
    inside_->sender.emplace(inside_->slot.device_->events())
        .out.socket.bind(inside_->slot.dma_socket());
  inside_->masters.emplace_back(pins, std::max(bursts, 1U), *inside_->sender);
}

void AxiBridge::set_registers(const AxiPins& pins, unsigned address_bits) {
  require_data_pins(pins, true);
  if (inside_->registers) throw uvasim::InputError({}, "a node has one BAR, and so one slave");
  inside_->slot.bar_socket().bind(
      inside_->registers.emplace(inside_->slot.device_->events(), pins, address_bits).in.socket);
}

void AxiBridge::add_interrupt(Pin pin, std::uint32_t vector) {
  inside_->lines.push_back({pin, vector});
}

void AxiBridge::tick() {
  external::ExternalDevice& device = *inside_->slot.device_;
  EventQueue& events = device.events();
  try {
    inside_->cycles == 0 ? inside_->reset() : inside_->cycle();
  } catch (const std::invalid_argument& error) {
    return events.fail(std::make_exception_ptr(
        uvasim::InputError({}, "at {}, the model '{}' in {} broke AXI's rules: {}",
                           format_setting(SettingKind::time, events.now()), device.settings.model,
                           device.node_name, error.what())));
  }
  next_trigger(to_systemc(device.settings.clock.time_of(static_cast<double>(++inside_->cycles)) -
                          events.now()));
}

}  // namespace uvasim::api
