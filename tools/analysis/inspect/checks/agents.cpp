#include "tools/analysis/inspect/checks/agents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "sim/ptx/execute/launch_values.hpp"
#include "sim/ptx/simt/index_text.hpp"

namespace uvasim::inspect {

bool Agent::is_known(const Stamp& stamp, const Knowledge& known) const {
  if (known.empty()) return false;
  if (position_of(stamp) < known.of(party::chain(chain))) return true;
  return kernel != nullptr && (stamp.time < known.of(party::block(stamp.group)) ||
                               stamp.time < known.of(party::warp(stamp.group, stamp.warp())) ||
                               stamp.time < known.of(party::thread(stamp.group, stamp.thread)));
}

std::string Agent::locate(const Stamp& stamp) const {
  if (kernel == nullptr) return name;
  return fmt::format("thread {} of block {} of {}, at {}",
                     format_index(ptx::coordinates_of(stamp.thread, block)),
                     format_index(ptx::coordinates_of(stamp.group - first_group, grid)), name,
                     kernel->locate(stamp.instruction));
}

std::string Agent::describe(const Stamp& stamp) const {
  constexpr std::array<std::string_view, 3> uses{"a read", "a write", "an atomic"};
  constexpr std::array<std::string_view, 4> scopes{"", " of block scope", " of GPU scope",
                                                   " of system scope"};
  return fmt::format("{}{} by {}", uses.at(static_cast<std::size_t>(stamp.use)),
                     kernel != nullptr ? scopes.at(static_cast<std::size_t>(stamp.strength)) : "",
                     locate(stamp));
}

const Agent& Agents::add(Agent agent) {
  agent.first_group = static_cast<Group>(next_group_);
  next_group_ += agent.grid.volume();
  if (next_group_ > std::numeric_limits<Group>::max()) {
    throw InputError({}, "--check-memory can follow 2^32 blocks in a run; make the grids smaller");
  }
  return agents_.emplace_back(std::move(agent));
}

const Agent& Agents::of(Group group) const {
  return *std::prev(std::ranges::upper_bound(agents_, group, {}, &Agent::first_group));
}

}  // namespace uvasim::inspect
