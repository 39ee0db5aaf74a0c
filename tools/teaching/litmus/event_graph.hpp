#pragma once

#include <span>
#include <vector>

#include "tools/teaching/litmus/paths.hpp"

namespace uvasim::litmus {

/// The events of one path of each thread, and what relates them whatever the loads return.
struct EventGraph {
  /// Throws TooLarge.
  EventGraph(const Test& of, std::span<const Path* const> paths);

  /// The writes to a location, its initial one included.
  EventSet writes_to(std::size_t location) const;
  /// Whether the scope of a strong event includes the other's thread.
  bool reaches(std::size_t event, std::size_t other) const;

  const Test& test;
  std::vector<Event> events;
  std::vector<Term> terms;
  std::vector<Guard> guards;
  std::vector<std::size_t> observed_terms;  // of each of Test::observed that is a register

  EventSet reads = 0;
  EventSet writes = 0;
  EventSet arrivals = 0;
  EventSet proxy_fences = 0;
  EventSet generic = 0;  // accesses through the generic proxy

  Relation program_order;
  Relation dependency;
  Relation atomic;  // from the read of an atomic instruction to its write
  Relation same_location;
  Relation same_address;
  Relation same_block_and_proxy;
  Relation write_pairs;  // to one location
  Relation initial_first;
  Relation morally_strong;
  Relation fence_pairs;  // morally strong fence.sc
  Relation release;      // from the first event of a release pattern to its write
  Relation acquire;      // from the read of an acquire pattern to its last event

 private:
  void add_initial_writes(std::span<const Path* const> paths);
  void add_path(std::size_t thread, const Path& path);
  void relate(std::size_t from, std::size_t to);
  void relate_patterns(std::size_t from, std::size_t to);
};

}  // namespace uvasim::litmus
