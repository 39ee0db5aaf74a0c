#pragma once

#include <algorithm>
#include <cstdint>

namespace uvasim::ptx {

/// A set of the 8-byte slots of a kernel's parameters. The last member stands for all later slots.
using ParameterSet = std::uint64_t;

constexpr ParameterSet parameter_at(std::uint64_t offset) {
  return ParameterSet{1} << std::min<std::uint64_t>(offset / 8, 61);
}

/// What a kernel's code may do with pointers. A parameter is known by its offset.
class PointerUses {
 public:
  /// A pointer from memory or from a caller, which may equal any parameter.
  static constexpr ParameterSet unknown = ParameterSet{1} << 63;
  /// One that is neither that, nor a parameter, nor a variable's address: it may be packed in
  /// memory.
  static constexpr ParameterSet rebuilt = ParameterSet{1} << 62;

  /// False only if nothing is ever stored through it.
  bool may_write_through(std::uint32_t offset) const {
    return ((stored_through | handed_on) & parameter_at(offset)) != 0 ||
           (stored_through & unknown) != 0;
  }
  bool may_read_through(std::uint32_t offset) const {
    return (with_aliases(loaded_through) & parameter_at(offset)) != 0;
  }
  /// Whether it may be left in memory, for later work to find.
  bool may_keep(std::uint32_t offset) const {
    return (with_aliases(kept) & parameter_at(offset)) != 0;
  }
  /// Whether it may use memory that none of its parameters points to.
  bool may_follow_pointers() const {
    return ((loaded_through | stored_through) & (unknown | rebuilt)) != 0;
  }
  bool may_write_elsewhere() const { return (stored_through & (unknown | rebuilt)) != 0; }

  ParameterSet loaded_through = 0;
  ParameterSet stored_through = 0;
  ParameterSet handed_on = 0;  // to a function, or to any memory
  ParameterSet kept = 0;       // in global memory

 private:
  ParameterSet with_aliases(ParameterSet set) const {
    return (set & unknown) != 0 ? set | handed_on : set;
  }
};

}  // namespace uvasim::ptx
