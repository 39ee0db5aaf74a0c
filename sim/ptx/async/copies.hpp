#pragma once

#include <string_view>
#include <vector>

#include "sim/ptx/instructions/lanewise.hpp"
#include "sim/ptx/operations/expansion.hpp"

/// A copy into shared memory is a global load that lands there. The SM keeps the groups.
namespace uvasim::ptx::copies {

/// Where a lane's data goes, and how much of it; the rest is zero. It travels with the access.
struct Landing {
  u32 offset;
  u32 bytes;
};

/// Throws unless one lane's part of the copy fits at `offset`.
void check_shared(const Instruction& copy, const Context& context, unsigned lane, u64 offset);
void land(const Instruction& copy, Context& context, LaneMask lanes);

template <Handler Begin>
Handlers landing(const Operation& /*copy*/) {
  return {Begin, land};
}

/// No other instruction may move across one of these, which touch two spaces.
Operation& add_event(Expansion& code, const Opcode& step, std::vector<Operand> sources,
                     unsigned bytes = 4);
void add_wait_for_all(Expansion& code);

/// Adds the step by which copies that are complete tell an mbarrier in shared memory so.
void add_notice(Expansion& code, std::string_view mnemonic, std::vector<Operand> sources,
                u64 offset);

}  // namespace uvasim::ptx::copies
