#pragma once

#include <cstring>
#include <type_traits>
#include <uvasim/device_model.hpp>

// Puts a model that Verilator has made, with `--cc`, into the slot of an external node.
namespace uvasim::api {

/// A port of the model, of any width. One that is absent reads as zero.
class Pin {
 public:
  Pin() = default;
  template <class Port, class = std::enable_if_t<!std::is_same_v<std::remove_const_t<Port>, Pin>>>
  Pin(Port& port) : data_(reinterpret_cast<unsigned char*>(&port)), bytes_(sizeof port) {}

  unsigned char* data() const { return data_; }
  std::size_t bytes() const { return bytes_; }
  bool exists() const { return bytes_ > 0; }
  /// These two are of its low 64 bits.
  std::uint64_t get() const {
    std::uint64_t value = 0;
    if (exists()) std::memcpy(&value, data_, std::min(bytes_, sizeof value));
    return value;
  }
  void set(std::uint64_t value) const {
    if (exists()) std::memcpy(data_, &value, std::min(bytes_, sizeof value));
  }

 private:
  unsigned char* data_ = nullptr;
  std::size_t bytes_ = 0;
};

struct AxiPins {
  Pin awvalid, awready, awaddr, wvalid, wready, wdata, wstrb, bvalid, bready, bresp, arvalid,
      arready, araddr, rvalid, rready, rdata, rresp;
  // AXI-Lite has none of these.
  Pin awid, awlen, awsize, awburst, wlast, bid, arid, arlen, arsize, arburst, rid, rlast;
};

// The pins by their usual names, as in UVASIM_AXI_PINS(model, m_axi_) or
// UVASIM_AXI_LITE_CAPITAL_PINS(model, S_AXI_).
#define UVASIM_AXI_LITE_PINS(model, prefix)                                      \
  uvasim::api::AxiPins {                                                         \
    (model).prefix##awvalid, (model).prefix##awready, (model).prefix##awaddr,    \
        (model).prefix##wvalid, (model).prefix##wready, (model).prefix##wdata,   \
        (model).prefix##wstrb, (model).prefix##bvalid, (model).prefix##bready,   \
        (model).prefix##bresp, (model).prefix##arvalid, (model).prefix##arready, \
        (model).prefix##araddr, (model).prefix##rvalid, (model).prefix##rready,  \
        (model).prefix##rdata, (model).prefix##rresp                             \
  }
#define UVASIM_AXI_PINS(model, prefix)                                                             \
  uvasim::api::AxiPins {                                                                           \
    (model).prefix##awvalid, (model).prefix##awready, (model).prefix##awaddr,                      \
        (model).prefix##wvalid, (model).prefix##wready, (model).prefix##wdata,                     \
        (model).prefix##wstrb, (model).prefix##bvalid, (model).prefix##bready,                     \
        (model).prefix##bresp, (model).prefix##arvalid, (model).prefix##arready,                   \
        (model).prefix##araddr, (model).prefix##rvalid, (model).prefix##rready,                    \
        (model).prefix##rdata, (model).prefix##rresp, (model).prefix##awid, (model).prefix##awlen, \
        (model).prefix##awsize, (model).prefix##awburst, (model).prefix##wlast,                    \
        (model).prefix##bid, (model).prefix##arid, (model).prefix##arlen, (model).prefix##arsize,  \
        (model).prefix##arburst, (model).prefix##rid, (model).prefix##rlast                        \
  }
#define UVASIM_AXI_LITE_CAPITAL_PINS(model, prefix)                              \
  uvasim::api::AxiPins {                                                         \
    (model).prefix##AWVALID, (model).prefix##AWREADY, (model).prefix##AWADDR,    \
        (model).prefix##WVALID, (model).prefix##WREADY, (model).prefix##WDATA,   \
        (model).prefix##WSTRB, (model).prefix##BVALID, (model).prefix##BREADY,   \
        (model).prefix##BRESP, (model).prefix##ARVALID, (model).prefix##ARREADY, \
        (model).prefix##ARADDR, (model).prefix##RVALID, (model).prefix##RREADY,  \
        (model).prefix##RDATA, (model).prefix##RRESP                             \
  }
#define UVASIM_AXI_CAPITAL_PINS(model, prefix)                                                     \
  uvasim::api::AxiPins {                                                                           \
    (model).prefix##AWVALID, (model).prefix##AWREADY, (model).prefix##AWADDR,                      \
        (model).prefix##WVALID, (model).prefix##WREADY, (model).prefix##WDATA,                     \
        (model).prefix##WSTRB, (model).prefix##BVALID, (model).prefix##BREADY,                     \
        (model).prefix##BRESP, (model).prefix##ARVALID, (model).prefix##ARREADY,                   \
        (model).prefix##ARADDR, (model).prefix##RVALID, (model).prefix##RREADY,                    \
        (model).prefix##RDATA, (model).prefix##RRESP, (model).prefix##AWID, (model).prefix##AWLEN, \
        (model).prefix##AWSIZE, (model).prefix##AWBURST, (model).prefix##WLAST,                    \
        (model).prefix##BID, (model).prefix##ARID, (model).prefix##ARLEN, (model).prefix##ARSIZE,  \
        (model).prefix##ARBURST, (model).prefix##RID, (model).prefix##RLAST                        \
  }

/// Resets the model, and then clocks it at the node's `clock`. Make it after the model, in the
/// function that add_device_model was given. A burst that breaks AXI's rules ends the run as bad
/// input.
class AxiBridge : public sc_core::sc_module {
 public:
  struct Core {
    std::function<void()> eval;
    Pin clock;
    Pin reset;
    bool is_reset_active_low = true;
  };

  AxiBridge(const sc_core::sc_module_name& name, Slot& slot, Core core);
  ~AxiBridge() override;

  /// A master of the model's, whose bursts go on the bus. So many reads, and as many writes, can be
  /// in flight. Those of one ID are answered in order, and a write when it has landed.
  void add_master(const AxiPins& pins, unsigned bursts = 64);
  /// The slave that gets the accesses to the node's BAR, a word at a time. Its addresses have so
  /// many bits.
  void set_registers(const AxiPins& pins, unsigned address_bits);
  /// Each rising edge of the pin is an interrupt.
  void add_interrupt(Pin pin, std::uint32_t vector = 0);

 private:
  struct Inside;

  void tick();

  std::unique_ptr<Inside> inside_;
};

}  // namespace uvasim::api
