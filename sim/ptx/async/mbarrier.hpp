#pragma once

#include "sim/ptx/operations/expansion.hpp"

namespace uvasim::ptx {

/// Adds the steps by which copies that are complete tell an mbarrier in shared memory so.
void add_arrival(Expansion& code, const Operand& base, std::uint64_t offset);
void add_completed_bytes(Expansion& code, const Operand& base, std::uint64_t offset,
                         const Operand& bytes);

}  // namespace uvasim::ptx
