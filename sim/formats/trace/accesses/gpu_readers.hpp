#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "sim/formats/trace/accesses/script_writer.hpp"
#include "sim/formats/trace/reading.hpp"

namespace uvasim::trace {

/// What the readers of NVIDIA's machine code share.
class SassReader {
 public:
  SassReader(ScriptWriter& script, Reading& given) : writer(script), reading(given) {}

  ScriptWriter& writer;
  Reading& reading;
  std::uint64_t other_lines = 0;
  std::uint64_t empty_kernels = 0;
  std::uint64_t partial_kernels = 0;  // with fewer blocks than their grids

  /// An unknown opcode is a load if it has addresses, and else integer work.
  Instruction decode(std::string_view opcode, bool has_addresses);
  /// Leaves out the lanes with null addresses.
  void add(PhaseWriter& kernel, std::uint64_t block, std::uint64_t warp, WarpRecord& record);
  void finish(const Input& input);

 private:
  struct UnknownOpcode {
    std::string name;
    std::uint64_t count = 0;
  };

  std::map<std::uint32_t, UnknownOpcode> unknown_;  // by instruction
  std::uint64_t null_lanes_ = 0;
};

/// "1,2,3" or "(1,2,3)". Throws an InputError at anything else.
simt::Dim3 read_triple(const Input& input, std::string_view text);
/// These throw at a size that no GPU takes, and at a place outside the grid.
std::uint32_t read_block_threads(const Input& input, std::string_view text);
std::uint64_t read_block_index(const Input& input, simt::Dim3 place, simt::Dim3 grid);
inline constexpr simt::Dim3 largest_grid{0x7FFF'FFFF, 65535, 65535};

/// Where a kernel's generic addresses mean shared and local memory. 0 if unknown.
struct MemoryWindows {
  std::uint64_t shared = 0;
  std::uint64_t local = 0;
};

/// Reads a line of an Accel-Sim kernel, from the PC on. What follows its addresses differs from
/// version to version, and is of no use here.
void read_accelsim_instruction(const Input& input, std::string_view text, MemoryWindows windows,
                               SassReader& sass, WarpRecord& record);

void read_accelsim(Input& input, SassReader& sass);
/// Says whether the kernel has any instructions.
bool read_accelsim_kernel(Input& input, SassReader& sass);
void read_nvbit(Input& input, SassReader& sass);
void read_access_csv(Input& input, ScriptWriter& writer, Reading& reading);

}  // namespace uvasim::trace
