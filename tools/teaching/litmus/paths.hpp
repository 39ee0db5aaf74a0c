#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tools/teaching/litmus/relation.hpp"
#include "tools/teaching/litmus/test.hpp"

namespace uvasim::litmus {

/// A value in terms of what loads return, which is not known until they are matched with stores.
struct Term {
  enum class Kind : std::uint8_t { constant, loaded, computed };
  Kind kind = Kind::constant;
  Value constant = 0;
  Operation operation = Operation::replace;
  std::size_t left = 0;  // an earlier term
  std::size_t right = 0;
  EventSet reads = 0;  // all that it comes from; just one if it is `loaded`
};

/// An atomic instruction is a read and then a write, and bar.sync is an arrival and a departure.
struct Event {
  enum class Kind : std::uint8_t { initial, read, write, fence, proxy_fence, arrival, departure };
  Kind kind = Kind::initial;
  const Instruction* instruction = nullptr;  // null if initial
  std::size_t thread = 0;
  std::size_t location = 0;
  std::size_t value = 0;   // a term: what is read or written, or a barrier's name
  std::size_t quorum = 0;  // a term, for a barrier
  EventSet depends_on = 0;
};

/// What a term must come to for a path to be taken.
struct Guard {
  std::size_t term = 0;
  bool is_true = false;
};

/// One way through a thread's code.
struct Path {
  std::vector<Event> events;
  std::vector<Term> terms;
  std::vector<Guard> guards;
  std::vector<std::size_t> registers;  // their terms at the end
};

struct Unrolled {
  std::vector<std::vector<Path>> threads;  // each one's paths, shortest first
  bool is_bounded = false;                 // some path was given up for repeating too often
};

/// A round of a loop that changes nothing is left out, which loses no outcome. A loop that counts
/// runs to its end. Any other repeats up to `most_repeats` times. Throws TooLarge.
Unrolled unroll(const Test& test, unsigned most_repeats);

}  // namespace uvasim::litmus
