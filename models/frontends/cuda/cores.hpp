#pragma once

#include <cstdint>
#include <set>

#include "models/cpu/cpu.hpp"

namespace uvasim::runtime {

/// Gives each of a program's threads a core of its own, and the CPU more of them as needed.
class Cores {
 public:
  explicit Cores(cpu::Cpu& cpu) : cpu_(cpu) {}

  std::uint32_t take() {
    std::uint32_t core = 0;
    while (!in_use_.insert(core).second) ++core;
    if (core == cpu_.cores.size()) cpu_.add_core();
    return core;
  }
  void give_back(std::uint32_t core) { in_use_.erase(core); }

 private:
  cpu::Cpu& cpu_;
  std::set<std::uint32_t> in_use_;
};

}  // namespace uvasim::runtime
