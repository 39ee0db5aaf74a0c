#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "sim/ptx/simt/lanes.hpp"

namespace uvasim::ptx {

inline constexpr std::uint32_t no_instruction = std::numeric_limits<std::uint32_t>::max();

/// One activation of a function.
struct Frame {
  std::uint16_t depth = 0;
  std::uint16_t function = 0;    // in the Program
  std::uint32_t stack_base = 0;  // in local memory
  std::uint32_t caller_stack_base = 0;
  std::uint32_t call = no_instruction;  // that made it

  friend bool operator==(const Frame&, const Frame&) = default;
};

/// Lanes that run together.
struct Path {
  enum class State : std::uint8_t {
    ready,
    at_barrier,     // these two wait at the instruction before `pc`
    at_collective,  // a shuffle, vote or the like that names lanes on other paths
    ended,
  };

  std::uint32_t pc = 0;
  std::uint32_t join = no_instruction;  // where it ends, because another path waits for its lanes
  simt::LaneMask lanes = 0;
  State state = State::ready;
  Frame frame;

  bool can_run() const { return state == State::ready && pc != join; }
};

/// The paths of a warp: a reconvergence stack from which any path may be taken. A lane is on the
/// last path that holds it; the earlier ones wait for it where paths join or a call returns.
class Paths {
 public:
  void start(simt::LaneMask lanes) {
    current_ = {.lanes = lanes};
    others_.clear();
  }

  Path& current() { return current_; }
  const Path& current() const { return current_; }
  bool converged() const { return others_.empty(); }

  /// Leaves the current path to wait at `pc` for its lanes, which the caller then forks.
  void wait_at(std::uint32_t pc);
  void fork(const Path& path) { others_.push_back(path); }
  /// Takes `lanes` off every path at `depth` or deeper, as they return or exit.
  void remove(simt::LaneMask lanes, unsigned depth);

  /// Makes current the latest path that has all of its lanes and can run, if there is one.
  bool resume();
  /// Makes current the lanes that have waited longest, even those at a join that others have yet
  /// to reach: these may be waiting for them. Returns whether there were any.
  bool yield();
  /// Unites the paths that have come to the same place since they were last apart.
  void merge();

  template <class Visit>
  void for_each(Visit&& visit) {
    visit(current_);
    for (Path& path : others_) visit(path);
  }
  template <class Visit>
  void for_each(Visit&& visit) const {
    visit(current_);
    for (const Path& path : others_) visit(path);
  }

 private:
  void park_current();

  Path current_;
  std::vector<Path> others_;
};

}  // namespace uvasim::ptx
