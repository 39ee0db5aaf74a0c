#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/dma_direction.hpp"
#include "sim/formats/trace/accesses/footprint_row.hpp"
#include "sim/formats/trace/accesses/instruction.hpp"
#include "sim/formats/trace/accesses/ranges.hpp"
#include "sim/formats/trace/input/sorted_spool.hpp"

namespace uvasim::trace {

/// The processors that a trace may name.
struct Processors {
  enum class Kind : std::uint8_t { cpu, gpu, fpga };
  struct Processor {
    std::string name;
    Kind kind = Kind::cpu;
  };
  using Index = std::uint32_t;

  std::vector<Processor> all;
  Index chosen = 0;                       // for what names none
  std::vector<std::string> memory_nodes;  // which make no accesses, but may hold a buffer
};

/// Bytes of one warp's records, or of a phase's runs.
struct Chunk {
  std::uint64_t block = 0;
  std::uint64_t warp = 0;
  Stored<char> bytes;
};

/// `count` accesses of the CPU, or DMA transfers.
struct AccessRun {
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  std::uint64_t count = 0;
  std::uint64_t stride = 0;
  bool is_write = false;
};

/// What one processor does at a stretch.
struct Phase {
  enum class Kind : std::uint8_t {
    kernel,
    accesses,  // AccessRuns
    upload,    // from the host's half of the same addresses
    copy,
    fill,
    map,
    unmap,
    ended,  // the stream's work so far comes before whatever uses its buffers from now on
    sync,
  };

  Kind kind = Kind::sync;
  Processors::Index processor = 0;
  std::uint32_t stream = 0;
  std::uint64_t order = 0;

  Stored<PageRange> reads;  // the pages whose first access is not a write
  Stored<PageRange> writes;
  Stored<Chunk> chunks;  // by block, then by warp, then in order

  // Of a kernel.
  Stored<char> name;
  std::uint64_t blocks = 0;  // those that have records
  std::uint32_t block_threads = 0;
  std::uint32_t thread_registers = 0;
  std::uint64_t shared_bytes = 0;
  bool has_registers = false;  // otherwise see assumed_op

  // Of a kernel, or of the CPU's accesses, of which only the pages are known.
  bool is_footprint = false;
  Stored<FootprintRow> footprint;
  std::uint64_t least_ns = 0;

  std::uint64_t address = 0;
  std::uint64_t source = 0;
  std::uint64_t bytes = 0;  // of accesses, the largest
  std::uint64_t count = 0;  // of accesses
  std::optional<DmaDirection> direction;
};

/// With an address, names the memory of a trace that no buffer was declared for.
inline constexpr std::string_view region_prefix = "the trace's ";

/// With a node, the memory of one end of the copies that a program makes itself.
inline constexpr std::string_view pair_prefix = "for ";

/// Pages that become one buffer.
struct Region {
  PageRange pages;
  std::string name;
  std::string memory;  // as a buffer's; empty if the design decides
  bool is_declared = false;
  std::vector<Processors::Index> users;
  bool is_input = false;   // the host has written all of it before the trace begins
  bool is_mapped = false;  // by the trace's own rows, so that a device reaches only those parts
};

constexpr std::uint64_t order_of(const Phase& phase) { return phase.order; }

/// A trace with addresses, read through once and put in the order of replay. All that grows with
/// its length lies in spools.
struct Script {
  Spool spool;
  SortedSpool<Phase, order_of> phases;
  std::vector<Instruction> instructions;
  std::vector<Region> regions;  // in order
  std::uint64_t unknown_instructions = 0;
  std::optional<std::uint64_t> recorded_ns;
};

}  // namespace uvasim::trace
