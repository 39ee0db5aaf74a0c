#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <tlm>
#include <uvasim/setting.hpp>
#include <vector>

namespace uvasim::external {
class ExternalDevice;
}

namespace uvasim::api {

/// A node of type `external`, while its model is being built.
class Slot {
 public:
  explicit Slot(external::ExternalDevice& device) : device_(&device) {}

  /// The node's name.
  const std::string& name() const;
  /// The value of one of the model's settings. Throws std::out_of_range for any other key.
  std::uint64_t setting(const std::string& key) const;
  /// Puts NODE.custom.KEY among the statistics. The counter must last as long as the model.
  void add_statistic(const std::string& key, std::uint64_t& counter, const std::string& meaning);

  /// For a step `interrupt`. It arrives after the writes that the model has sent. A copy of the
  /// slot
  /// may call this throughout the run.
  void interrupt(std::uint32_t vector = 0);

  /// The socket then gets the accesses to the node's BAR, with their offsets as addresses.
  template <unsigned Width>
  void bind_bar(tlm::tlm_base_target_socket_b<Width>& socket) {
    tlm::tlm_initiator_socket<>& own = bar_socket();
    own.get_base_port().bind(socket.get_base_interface());
    socket.get_base_port().bind(own.get_base_interface());
  }

  /// What the socket sends then goes on the bus as the node's.
  template <unsigned Width, int Count, sc_core::sc_port_policy Policy>
  void bind_dma(tlm::tlm_base_initiator_socket<Width, tlm::tlm_fw_transport_if<>,
                                               tlm::tlm_bw_transport_if<>, Count, Policy>& socket) {
    // A multi-socket takes only a whole socket of its own width.
    const auto plug = std::make_shared<tlm::tlm_target_socket<Width>>();
    keep(plug);
    tlm::tlm_target_socket<>& own = dma_socket();
    plug->bind(own.get_base_interface());
    own.get_base_port().bind(plug->get_base_port());
    socket.bind(*plug);
  }

 private:
  friend class AxiBridge;

  tlm::tlm_initiator_socket<>& bar_socket();
  tlm::tlm_target_socket<>& dma_socket();
  void keep(std::shared_ptr<void> part);

  external::ExternalDevice* device_;
};

/// Makes `name` a value of an external node's setting `model`. In each run, `make` builds the
/// model's modules and binds them to the slot; what it returns is destroyed after the run. Throws
/// std::invalid_argument if the name is "none" or was added before, or is more than letters, digits
/// and '_'. Not during a run.
void add_device_model(const std::string& name, std::function<std::shared_ptr<void>(Slot&)> make,
                      const std::vector<ModelSetting>& settings = {});

}  // namespace uvasim::api
