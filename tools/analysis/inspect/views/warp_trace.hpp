#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/base/diagnostics.hpp"
#include "sim/base/result/view.hpp"
#include "sim/ptx/inspect/lanes.hpp"

namespace uvasim::inspect {

enum class Show : std::uint8_t { ptx, source, memory, branches };

/// Which warp of a launch to follow, and what to keep of it.
struct WarpChoice {
  std::vector<std::uint64_t> block{0};  // its number, or two or three coordinates
  std::uint32_t warp = 0;
  std::uint64_t first_step = 1;
  std::uint64_t rows = 40;
  Show show = Show::ptx;
  std::vector<std::string> registers;
  SourceLocation block_named_at;
  SourceLocation warp_named_at;
  SourceLocation registers_named_at;
};

struct RegisterValue {
  std::string name;
  ptx::Type type = ptx::Type::b32;  // as the instruction that wrote it took it
  simt::LaneMask lanes = 0;
  ptx::LaneValues bits{};
};

/// What a GPU has at an address. All is zero where it has nothing.
struct Mapping {
  std::string buffer;
  std::uint64_t buffer_start = 0;
  std::uint64_t page_size = 0;
};

/// How the addresses of one instruction's lanes fall.
struct AccessShape {
  struct Line {
    std::uint64_t address = 0;
    std::uint64_t page = 0;
    std::uint8_t sectors = 0;
    simt::LaneMask lanes = 0;
  };

  simt::Space space = simt::Space::global;
  simt::AccessKind kind = simt::AccessKind::load;
  unsigned lane_bytes = 0;
  simt::LaneMask lanes = 0;
  ptx::LaneValues addresses{};
  Mapping mapping;  // of the first lane's address; a shared variable counts as a buffer

  std::vector<Line> lines;  // these are of global memory
  unsigned sectors = 0;
  unsigned pages = 0;
  unsigned passes = 0;  // over shared memory's banks
};

/// One instruction of the warp.
struct WarpStep {
  std::uint64_t number = 0;
  bool starts_row = true;  // or else it belongs to the source line before it
  std::string text;
  std::uint32_t ptx_line = 0;
  std::string source_file;
  std::uint32_t source_line = 0;

  simt::LaneMask live = 0;      // have not exited
  simt::LaneMask path = 0;      // are at this instruction
  simt::LaneMask active = 0;    // and pass its guard
  bool reconverges = false;     // the path's lanes were apart before
  bool changes_path = false;    // none of them ran the step before
  simt::LaneMask parting = 0;   // leave the path at a branch
  std::uint32_t join_line = 0;  // of PTX, where they will meet the others; zero if they never do
  std::uint32_t join_source_line = 0;
  bool waits = false;  // at a barrier, or for lanes on other paths

  std::vector<RegisterValue> results;
  std::optional<AccessShape> access;
};

/// Over the warp's whole life.
struct WarpTotals {
  std::uint64_t instructions = 0;
  std::uint64_t thread_instructions = 0;
  std::uint64_t divergent_branches = 0;
  std::uint64_t global_accesses = 0;
  std::uint64_t sectors = 0;
  std::uint64_t shared_accesses = 0;
  std::uint64_t shared_passes = 0;

  double mean_active_lanes() const {
    return instructions == 0
               ? 0
               : static_cast<double>(thread_instructions) / static_cast<double>(instructions);
  }
};

struct WarpTrace {
  WarpChoice choice;
  std::string kernel;
  std::string ptx_file;
  std::string device;
  simt::Dim3 block;
  simt::Dim3 first_thread;
  simt::Dim3 last_thread;

  std::vector<WarpStep> steps;
  std::optional<std::uint64_t> next_step;          // the first that there was no room for
  std::map<std::string, RegisterValue> registers;  // those chosen, before that step
  WarpTotals totals;
  bool has_finished = false;
};

view::Page warp_page(const WarpTrace& trace);
void write_json(std::ostream& out, const WarpTrace& trace);

}  // namespace uvasim::inspect
