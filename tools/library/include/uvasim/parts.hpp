#pragma once

#include <map>
#include <tlm>
#include <uvasim/error.hpp>
#include <uvasim/translation_policies.hpp>

// uvasim's hardware as modules of your own simulation, at any resolution of time.
//
// Their target sockets take any read or write of the base protocol, by nb_transport or, from a
// thread, b_transport, and pass transport_dbg on. Their initiator sockets use nb_transport. A
// socket that you do not need may stay unbound. A mistake during the simulation is an
// SC_REPORT_ERROR.
namespace uvasim::api {

/// Values as a scenario writes them, by their keys: {{"gen", "4"}, {"latency", "80 ns"}}. A
/// constructor throws an InputError for a bad one.
using Settings = std::map<std::string, std::string>;

/// Says whose request a transaction is. One without it is that of its first link's device, or else
/// 0.
struct DeviceTag : tlm::tlm_extension<DeviceTag> {
  explicit DeviceTag(std::uint16_t id) : device(id) {}
  tlm_extension_base* clone() const override { return new DeviceTag(device); }
  void copy_from(const tlm_extension_base& other) override {
    device = static_cast<const DeviceTag&>(other).device;
  }

  std::uint16_t device;
};

class Part : public sc_core::sc_module {
 public:
  ~Part() override;
  /// As a result has them, without the node's name.
  std::map<std::string, double> statistics() const;

  class Inside;

 protected:
  Part(const sc_core::sc_module_name& name,
       const std::function<std::unique_ptr<Inside>(Part&)>& make);

  std::unique_ptr<Inside> inside_;

 private:
  void before_end_of_elaboration() override;
};

/// A PCIe link with the tags of both ends. Its settings are those under a device's `link`.
class Link : public Part {
 public:
  explicit Link(const sc_core::sc_module_name& name, const Settings& settings = {},
                std::uint16_t device = 0);

  tlm::tlm_target_socket<>& from_device;
  tlm::tlm_initiator_socket<>& to_host;
  tlm::tlm_target_socket<>& from_host;
  tlm::tlm_initiator_socket<>& to_device;
};

/// Sends a request to the child whose BAR has its address, and any other to its parent. Its
/// settings are `latency` and `acs_redirect`; put a Link at each port that is to have one.
class Switch : public Part {
 public:
  Switch(const sc_core::sc_module_name& name, std::size_t children, const Settings& settings = {});

  /// These throw std::out_of_range for a child that it lacks.
  void add_bar(std::size_t child, std::uint64_t base, std::uint64_t bytes);
  tlm::tlm_target_socket<>& from_child(std::size_t child);
  tlm::tlm_initiator_socket<>& to_child(std::size_t child);

  tlm::tlm_target_socket<>& from_parent;
  tlm::tlm_initiator_socket<>& to_parent;
};

/// Translates each device's addresses by a table that your software writes. A request that its
/// table does not allow, or whose device has none, gets TLM_GENERIC_ERROR_RESPONSE. Its settings
/// are those of a node of type `iommu`, but for `nested`, `page_table` and `invalidation`.
class Iommu : public Part {
 public:
  /// `devices` count from 0.
  explicit Iommu(const sc_core::sc_module_name& name, const Settings& settings = {},
                 std::uint16_t devices = 1);

  /// At any time; null takes the table away. Throws std::out_of_range for a device that it lacks.
  void attach(std::uint16_t device, std::shared_ptr<const TableLayout> table);
  /// Until this, its caches keep what has left a table. Returns how long the command takes, behind
  /// those that are queued.
  sc_core::sc_time invalidate(std::uint16_t device, std::uint64_t address = 0,
                              std::uint64_t bytes = std::uint64_t{1} << 48);

  tlm::tlm_target_socket<>& in;
  tlm::tlm_initiator_socket<>& out;
  /// Its walks, to a memory that also serves transport_dbg.
  tlm::tlm_initiator_socket<>& tables;
};

/// Intel VT-d's second stage, in 3 or 4 levels.
std::shared_ptr<const TableLayout> vtd_table(std::uint64_t root, unsigned levels = 4);
/// RISC-V's Sv39 or Sv48, in 3 or 4 levels, for the lower half of the addresses.
std::shared_ptr<const TableLayout> riscv_table(std::uint64_t root, unsigned levels = 3);

}  // namespace uvasim::api
