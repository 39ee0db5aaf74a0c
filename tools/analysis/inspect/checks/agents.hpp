#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "tools/analysis/inspect/checks/kernel_notes.hpp"
#include "tools/analysis/inspect/checks/knowledge.hpp"
#include "tools/analysis/inspect/checks/stamp.hpp"

namespace uvasim::inspect {

/// A launch, a copy or a host thread: whatever stamps may name, for the rest of the run.
struct Agent {
  std::string name;                   // "kernel add (launch 2, on gpu0)", "the host"
  std::optional<std::size_t> device;  // none for the host
  std::uint32_t chain = 0;
  std::uint32_t position = 0;     // of a launch in its chain; the others' stamps hold theirs
  KernelNotes* kernel = nullptr;  // these three are a launch's
  simt::Dim3 grid;
  simt::Dim3 block;
  Group first_group = 0;

  bool has(Group group) const { return group - first_group < grid.volume(); }
  std::uint32_t position_of(const Stamp& stamp) const {
    return kernel != nullptr ? position : stamp.time;
  }
  /// Whether one who knows this has the stamp's access behind it.
  bool is_known(const Stamp& stamp, const Knowledge& known) const;

  /// "thread (1, 0, 0) of block (0, 0, 0) of kernel add (launch 1, on gpu0), at add.cu:4".
  std::string locate(const Stamp& stamp) const;
  /// "a write by ...".
  std::string describe(const Stamp& stamp) const;
};

class Agents {
 public:
  /// Gives it its groups.
  const Agent& add(Agent agent);
  const Agent& of(Group group) const;

 private:
  std::deque<Agent> agents_;
  std::uint64_t next_group_ = 1;
};

}  // namespace uvasim::inspect
