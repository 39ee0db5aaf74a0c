#pragma once

#include <cstdint>
#include <vector>

#include "sim/ptx/operations/operation.hpp"

namespace uvasim::ptx {

/// How each register of a function is written and read.
class Usage {
 public:
  explicit Usage(const Function& function);

  std::uint32_t reads(std::uint32_t reg) const { return entries_[reg].reads; }
  /// The one operation that writes the register, if there is only one and it has no guard.
  const Operation* sole_writer(const Operand& operand) const {
    if (!operand.is_register()) return nullptr;
    const Entry& entry = entries_[operand.index];
    return entry.writes == 1 && !entry.writer->guard ? entry.writer : nullptr;
  }
  /// The block of that operation.
  std::uint32_t block_of(std::uint32_t reg) const { return entries_[reg].block; }

 private:
  struct Entry {
    std::uint32_t reads = 0;
    std::uint32_t writes = 0;
    std::uint32_t block = 0;
    const Operation* writer = nullptr;
  };
  std::vector<Entry> entries_;
};

/// A mov or cvta that changes nothing.
bool is_plain_move(const Operation& operation);
/// An add of two integers, without carry or saturation.
bool is_plain_add(const Operation& operation);

}  // namespace uvasim::ptx
