#pragma once

#include <cstdint>
#include <set>

#include "models/driver/host_process.hpp"

namespace uvasim::runtime {

/// Gives each of a program's threads a core of its own.
class Cores {
 public:
  explicit Cores(const driver::HostProcess& process) : process_(process) {}

  std::uint32_t take() {
    std::uint32_t core = 0;
    while (!in_use_.insert(core).second) ++core;
    process_.provide_core(core);
    return core;
  }
  void give_back(std::uint32_t core) { in_use_.erase(core); }

 private:
  const driver::HostProcess& process_;
  std::set<std::uint32_t> in_use_;
};

}  // namespace uvasim::runtime
