#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/analysis/report/timeline/timeline.hpp"

namespace uvasim::report {

struct Topology {
  struct Node {
    std::string name;
    std::string type;
    std::string parent;  // empty for the CPU and the root complex
  };
  struct DirectLink {
    std::string name;
    std::vector<std::string> between;
  };
  std::vector<Node> nodes;
  std::vector<DirectLink> direct_links;
};

/// An allocation as each processor saw it when it was freed, or when the run ended.
struct Mapping {
  enum class Reach : std::uint8_t { absent, unmapped, local, mapped, shared_tables, migrates };
  struct View {
    Reach reach = Reach::absent;
    std::uint64_t address = 0;
    std::optional<std::uint64_t> bus_address;
  };

  std::string name;
  std::string process;
  std::string memory;  // "pinned", "gpu0", ...
  std::uint64_t bytes = 0;
  std::uint64_t page_size = 0;
  std::vector<View> views;  // by processor
};

/// Where the pages of an allocation were at the end of each of the timeline's intervals.
struct Residency {
  /// A stripe of the allocation: the processor that has most of what is not on the host.
  struct Cell {
    static constexpr std::uint8_t duplicated = 255;  // in place of a processor
    static constexpr std::uint8_t whole = 8;

    std::uint8_t processor = 0;
    std::uint8_t eighths = 0;  // none while no page is anywhere

    bool operator==(const Cell&) const = default;
  };

  std::string name;
  std::string memory;
  std::uint64_t bytes = 0;
  std::vector<std::vector<Cell>> stripes;  // from the lowest address
};

/// The sectors of warps' global accesses.
struct Sectors {
  std::uint64_t all = 0;
  std::uint64_t excess = 0;  // beyond those that adjacent addresses would have needed

  Sectors& operator+=(const Sectors& other) {
    all += other.all;
    excess += other.excess;
    return *this;
  }
};

/// Of all the allocations with one name.
struct BufferCost {
  std::string name;
  std::vector<std::string> memories;
  std::uint64_t bytes = 0;  // of the largest
  struct Use {
    std::uint64_t copies = 0;
    std::uint64_t copied_bytes = 0;
    std::uint64_t dma_bytes = 0;
    Time transfer_time{};
    std::uint64_t migrated_bytes = 0;
    std::uint64_t evicted_bytes = 0;
    std::uint64_t cpu_accesses = 0;
    Sectors sectors;
    std::uint64_t remote_sectors = 0;  // of another processor's memory, used in place
  } use;
};

struct LineCost {
  std::uint32_t ptx_line = 0;
  std::string text;
  std::string source_file;  // empty without debug lines
  std::uint32_t source_line = 0;
  std::uint64_t instructions = 0;  // once for a warp
  std::int64_t cycles = 0;         // that warps spent from the instruction before until this one
  Sectors sectors;
  std::uint64_t bank_conflicts = 0;  // passes over shared memory beyond the fewest possible
};

struct KernelCost {
  std::string name;
  std::string ptx_file;  // empty for a kernel from a trace, which has no lines
  std::uint32_t sms = 0;
  struct Use {
    std::uint64_t launches = 0;
    std::uint64_t blocks = 0;
    Time time{};
    std::uint64_t warp_instructions = 0;
    std::uint64_t thread_instructions = 0;
    Sectors sectors;
    std::uint64_t shared_passes = 0;
  } use;
  std::vector<LineCost> lines;                                          // those that ran
  std::map<std::pair<std::string, std::uint32_t>, std::string> source;  // by file and line
};

/// What a run's report shows beyond its result. Its size does not grow with the run's length.
struct Profile {
  Timeline timeline;
  Topology topology;
  Time overlap{};                       // of kernels with copies
  std::vector<std::string> processors;  // the CPU, and then the devices
  std::vector<Mapping> mappings;
  std::vector<Residency> residencies;
  bool has_more_residencies = false;
  std::uint64_t allocations = 0;  // of which `mappings` may have only the first
  std::vector<BufferCost> buffers;
  std::vector<KernelCost> kernels;  // the longest first
};

}  // namespace uvasim::report
