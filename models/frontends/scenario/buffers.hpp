#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/driver/driver.hpp"
#include "models/frontends/scenario/buffer.hpp"
#include "sim/report/result.hpp"

namespace uvasim::frontend {

/// Where a scenario's buffers lie, once the design has had its say.
class Buffers {
 public:
  Buffers(const scenario::Scenario& scenario, driver::Driver& driver);

  /// Makes and fills the buffers that exist before time zero.
  void place_initial();
  Buffer& operator[](scenario::BufferIndex index) { return buffers_[index]; }
  std::vector<Buffer*> symbols_of(std::size_t module, std::size_t process);

  /// These two are the halves of an `alloc` step.
  driver::AllocationRequest request_for(scenario::BufferIndex index, std::uint64_t bytes) const;
  void adopt(scenario::BufferIndex index, VirtualAddress address, std::uint64_t bytes,
             const scenario::Fill* fill);

  /// What a step on `side` names, whether or not it is the newest. Made at its first use.
  Instance& instance_for(Buffer& buffer, Side side);
  /// One that holds the newest contents, on the preferred side if possible.
  Instance& newest(Buffer& buffer, Side preferred);

  driver::DeviceId device_of(scenario::NodeIndex node) const { return devices_.at(node); }
  Side side_of(std::optional<scenario::NodeIndex> node) const;
  /// Its place among the memory nodes, if it is one.
  std::optional<std::size_t> expander_of(std::optional<scenario::NodeIndex> node) const;
  const std::string& name_of(Side side) const { return driver_.hardware.name_of(side); }
  driver::Process& process_of(const Buffer& buffer) { return driver_.processes[buffer.process]; }
  std::vector<BufferResult> report();

 private:
  void add_instance(scenario::BufferIndex index, VirtualAddress address, std::uint64_t bytes);
  /// Throws an InputError if this computer cannot hold their fills.
  static void require_room_for(const std::vector<Buffer*>& buffers);
  void fill(Buffer& buffer, const scenario::Fill* contents);
  std::optional<VirtualAddress> address_on(const Buffer& buffer, Side side);
  driver::MemoryKind kind_of(const Buffer& buffer) const;
  VirtualAddress address_of_symbol(const Buffer& symbol, driver::DeviceId device);

  const scenario::Scenario& scenario_;
  driver::Driver& driver_;
  std::map<scenario::NodeIndex, driver::DeviceId> devices_;
  std::vector<Buffer> buffers_;
  std::vector<scenario::BufferIndex> symbols_;
};

}  // namespace uvasim::frontend
