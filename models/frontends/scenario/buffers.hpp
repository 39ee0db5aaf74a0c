#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/driver/placement/operands.hpp"
#include "models/frontends/scenario/forecast.hpp"
#include "sim/base/result/result.hpp"

namespace uvasim::frontend {

using driver::Side;

/// A scenario's buffers by their indices, and its nodes as the driver numbers them.
class Buffers {
 public:
  Buffers(const scenario::Scenario& scenario, const std::vector<driver::HostProcess>& processes);

  /// Makes and fills the buffers that exist before time zero.
  Task<> place_declared();

  /// Null until it has been allocated.
  const driver::BufferPtr& operator[](scenario::BufferIndex index) const { return placed_[index]; }
  const scenario::Buffer& declared(scenario::BufferIndex index) const {
    return scenario_.buffers[index];
  }
  const std::string& name(scenario::BufferIndex index) const { return declared(index).name; }
  bool is_input(scenario::BufferIndex index) const { return forecasts_[index].is_input; }
  bool is_on_host(scenario::BufferIndex index) const {
    return !placed_[index]->first().start.allocation->owner();
  }
  /// Those of the key `buffers`.
  std::vector<scenario::BufferIndex> all_declared() const;
  std::vector<driver::BufferPtr> variables_of(std::size_t module, std::size_t process) const;

  Task<> allocate(driver::Placement& placement, scenario::BufferIndex index, std::uint64_t bytes,
                  driver::Charge charge);
  /// Throws an InputError if this computer cannot hold the fills of the declared buffers.
  void require_room_for_fills() const;
  /// Gives a fresh buffer its contents, from outside the machine. They may be null.
  void fill(scenario::BufferIndex index, const scenario::Fill* contents);

  driver::DeviceId device_of(scenario::NodeIndex node) const { return devices_.at(node); }
  Side side_of(std::optional<scenario::NodeIndex> node) const;
  /// Its place among the memory nodes, if it is one.
  std::optional<std::size_t> expander_of(std::optional<scenario::NodeIndex> node) const;
  const std::string& name_of(Side side) const { return processes_.front().name_of(side); }
  const driver::HostProcess& process_of(scenario::BufferIndex index) const {
    return processes_[declared(index).process];
  }

  std::vector<BufferResult> report() const;

 private:
  driver::BufferRequest request_for(scenario::BufferIndex index, std::uint64_t bytes) const;
  std::uint64_t store_address_of(scenario::BufferIndex index);

  const scenario::Scenario& scenario_;
  const std::vector<driver::HostProcess>& processes_;
  const std::vector<Forecast> forecasts_;
  std::map<scenario::NodeIndex, driver::DeviceId> devices_;
  std::vector<driver::BufferPtr> placed_;
  std::vector<std::string> first_memories_;
  std::vector<scenario::BufferIndex> variables_;
};

}  // namespace uvasim::frontend
