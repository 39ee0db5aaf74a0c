#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sim/base/diagnostics.hpp"
#include "sim/base/dma_direction.hpp"
#include "sim/base/fault.hpp"
#include "sim/base/units.hpp"
#include "sim/formats/scenario/platform.hpp"
#include "sim/ptx/simt/lanes.hpp"

namespace uvasim::ptx {
struct Kernel;
}

namespace uvasim::trace {
class Source;
enum class Format : std::uint8_t;
}  // namespace uvasim::trace

namespace uvasim::scenario {

struct Expectation;
struct Fill;

/// Into Scenario::buffers.
using BufferIndex = std::size_t;

struct Pointer {
  BufferIndex buffer = 0;
  std::int64_t offset = 0;  // may lie outside the buffer: that is the machine's to find
};

/// Empty for the device's default stream.
using StreamName = std::string;

enum class Pattern : std::uint8_t { sequential, random, chase };
enum class CopyKind : std::uint8_t {
  inferred,
  host_to_device,
  device_to_host,
  device_to_device,
  host_to_host,
};

struct PointerArgument {
  std::uint32_t offset = 0;  // of its eight bytes in the parameters
  Pointer pointer;
};

struct Launch {
  std::size_t module = 0;
  const ptx::Kernel* kernel = nullptr;
  simt::Dim3 grid;  // not checked against any GPU: that is an invalid_launch
  simt::Dim3 block;
  std::vector<std::byte> parameters;  // laid out for the kernel, with the pointers left zero
  std::vector<PointerArgument> pointers;
  std::uint64_t dynamic_shared = 0;
  std::optional<std::uint32_t> registers;
  NodeIndex device = 0;
  StreamName stream;
  std::optional<simt::Dim3> cluster;
};

struct Copy {
  Pointer from;
  Pointer to;
  std::uint64_t bytes = 0;
  CopyKind kind = CopyKind::inferred;
  std::optional<NodeIndex> by;
  StreamName stream;
  bool is_through_stage = false;  // of `by`, an FPGA
};

struct Memset {
  Pointer target;
  std::uint8_t value = 0;
  std::uint64_t bytes = 0;
  StreamName stream;
};

/// `count` accesses of `stride` bytes each, within `bytes` from `at`. A chase loads pointers.
struct HostAccess {
  Pointer at;
  bool write = false;
  std::uint8_t value = 0;
  std::uint64_t bytes = 0;
  Pattern pattern = Pattern::sequential;
  std::optional<std::uint64_t> stride;  // none: every byte, a cache line at a time
  std::optional<std::uint64_t> count;   // none: once over `bytes`; a chase, once round
  bool wait = true;
};

struct Dma {
  NodeIndex device = 0;
  Pointer at;
  bool write = false;
  std::uint8_t value = 0;
  std::uint64_t size = 0;
  std::uint64_t count = 0;  // for a chase, 0 is once round
  std::uint64_t window = 0;
  Pattern pattern = Pattern::sequential;
  std::optional<std::uint32_t> outstanding;
  StreamName stream;
  std::optional<Bandwidth> rate;
};

/// A kernel that is known only by its footprint.
struct Touch {
  struct Part {
    Pointer at;
    std::uint64_t bytes = 0;
    bool write = false;
  };
  NodeIndex device = 0;
  std::vector<Part> parts;
  Pattern pattern = Pattern::sequential;
  double share = 1;
  double fetches = 1;
  std::uint32_t size = 128;
  Time time{};
  StreamName stream;
};

struct Alloc {
  BufferIndex buffer = 0;
  std::uint64_t bytes = 0;           // may differ between repetitions
  std::shared_ptr<const Fill> fill;  // and so may this: use it, not the Buffer's
};

struct Free {
  BufferIndex buffer = 0;
};

struct Register {
  BufferIndex buffer = 0;
  std::optional<NodeIndex> device;  // none: every device
  bool enable = true;               // false for `unregister`
};

/// Linux's DMA API.
struct Map {
  NodeIndex device = 0;
  Pointer at;
  std::optional<std::uint64_t> bytes;  // an `unmap` need not give these two
  std::optional<DmaDirection> direction;
  bool enable = true;  // false for `unmap`
};

struct Peer {
  NodeIndex device = 0;
  NodeIndex to = 0;
  bool enable = true;
};

struct Prefetch {
  Pointer at;
  std::uint64_t bytes = 0;
  std::optional<NodeIndex> to;  // a GPU or a memory node; none: the CPU
  StreamName stream;
};

/// What is left out stays as it was.
struct Advise {
  Pointer at;
  std::uint64_t bytes = 0;
  std::optional<bool> read_mostly;
  std::optional<NodeIndex> preferred_location;  // the CPU or a GPU
  std::vector<NodeIndex> accessed_by;           // likewise
};

struct Record {
  std::string event;
  NodeIndex device = 0;
  StreamName stream;
};

struct Wait {
  std::string event;
  NodeIndex device = 0;
  StreamName stream;
};

/// With nothing set, waits for all work.
struct Sync {
  std::optional<NodeIndex> device;
  StreamName stream;
  std::string event;
};

struct Delay {
  Time time{};
  std::optional<NodeIndex> device;  // none: the host is busy
  StreamName stream;
};

/// A u32 in memory.
struct Flag {
  Pointer at;
  std::uint32_t value = 0;
  std::optional<NodeIndex> device;  // none: the CPU
  StreamName stream;
};

struct Signal {
  Flag flag;
};

struct Poll {
  Flag flag;
  bool takes_more = false;  // than its value
  Time interval = 100ns;    // the least between the starts of two reads
};

/// The CPU reads or writes a register in an external device's BAR, or waits for its interrupt.
struct Mmio {
  NodeIndex device = 0;
  std::uint64_t offset = 0;
  std::uint32_t size = 4;
  bool write = false;
  std::optional<std::uint64_t> value;      // to write; of a read, the one that it must give
  std::optional<Pointer> address_of;       // writes the device's address for this instead
  std::optional<Time> timeout;             // reads again until it gives the value, for so long
  std::optional<std::uint32_t> interrupt;  // waits for so long for this vector instead
};

struct ResetStats {};

/// Comes before each repetition of a repeat that has a period, and is no step of the result.
struct Pace {
  std::size_t depth = 0;  // tells nested repeats apart
  std::uint64_t repetition = 0;
  Time period{};
};

struct Expect {
  BufferIndex buffer = 0;
  std::optional<BufferIndex> equals;
  std::shared_ptr<const Expectation> expectation;
};

/// What a profile's copies take the host's memory to be.
enum class ProfiledMemory : std::uint8_t { recorded, pinned, pageable };

struct Trace {
  std::shared_ptr<trace::Source> source;
  trace::Format format{};
  std::optional<NodeIndex> device;  // none: the CPU
  StreamName stream;
  std::uint64_t skip = 0;
  std::optional<std::uint64_t> limit;
  bool keeps_gaps = true;
  std::optional<ProfiledMemory> host_memory;  // none: as recorded, unless the design pins

  friend bool operator==(const Trace&, const Trace&) = default;
};

/// One step with every expression worked out and every default filled in.
struct Step {
  std::string op;  // as written: "launch", "unregister", ...
  std::string name;
  std::uint64_t index = 0;  // how often this step came before
  std::optional<FaultKind> expected_fault;
  SourceLocation where;
  std::variant<Launch, Copy, Memset, HostAccess, Dma, Alloc, Free, Register, Peer, Prefetch, Advise,
               Record, Wait, Sync, Delay, Signal, Poll, Mmio, ResetStats, Pace, Expect, Trace,
               Touch, Map>
      action;
};

}  // namespace uvasim::scenario
