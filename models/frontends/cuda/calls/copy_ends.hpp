#pragma once

#include "models/frontends/cuda/calls/transfers.hpp"

namespace uvasim::runtime {

/// An end of a copy, and what it lies in unless that is the program's own memory.
struct ResolvedEnd {
  CopyEnd given;
  std::optional<Allocations::Found> found;

  bool is_on_host() const { return !found || found->buffer.type == MemoryType::host; }
  bool is_placed_by_design() const { return found && found->buffer.is_placed_by_design(); }
  std::string name() const { return found ? found->place.allocation->name() : "host"; }
};

/// Only the forms of copies and fills without a stream are ordered with other devices.
inline bool is_waiting_form(const driver::Queueing& queueing) {
  return queueing.to_others == driver::Queueing::ToOthers::ordered;
}

/// Whether an upload sends again what the host has kept unchanged, to a buffer that holds something
/// else. One buffer could not have served as both.
Task<bool> needs_both_ends(Caller& caller, ResolvedEnd to, ResolvedEnd from, Size bytes,
                           driver::Queueing queueing);

/// For a design without buffers on devices, under which the program would have had one buffer and
/// no copy. The bytes move at no cost but that of the host's page faults.
Task<CommandPtr> leave_copy_out(Caller& caller, ResolvedEnd to, ResolvedEnd from, Copy copy,
                                driver::Queueing queueing);

}  // namespace uvasim::runtime
