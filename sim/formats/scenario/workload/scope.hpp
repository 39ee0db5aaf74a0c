#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/formats/scenario/data/arrays.hpp"
#include "sim/formats/scenario/input/params.hpp"
#include "sim/formats/scenario/workload/buffer_table.hpp"
#include "sim/formats/scenario/workload/modules.hpp"
#include "sim/formats/scenario/workload/trace_files.hpp"

namespace uvasim::scenario {

inline constexpr std::uint64_t largest_buffer = std::uint64_t{1} << 60;

inline constexpr std::chrono::duration<double> longest_delays = 30 * 24h;

/// A pointer, with the bytes from it to the end of its buffer. Past the end that is one byte, so
/// that the machine still meets the bad address.
struct Reach {
  Pointer pointer;
  std::uint64_t bytes = 0;
};

/// Everything that a buffer's or a step's values can name.
struct Scope {
  Platform platform;
  Params params;
  Modules modules;
  BufferTable buffers;
  ArrayFiles arrays;
  TraceFiles traces;
  std::vector<std::string> processes;
  std::size_t process = 0;  // the one whose steps or buffer are being read

  /// Null if `name` is neither a buffer nor a module's variable, which becomes one when named.
  const Binding* find_buffer(std::string_view name, const Yaml& named_at);
  /// A buffer as a whole.
  Binding buffer(const Yaml& name);
  /// A buffer's name, perhaps plus or minus a number of bytes.
  Reach pointer(const Yaml& value);

  /// A GPU or an FPGA.
  NodeIndex device(const Yaml& name) const;
  /// The step's `device`, or else the first GPU, or else the first FPGA.
  NodeIndex device_of(const Yaml& keys) const;
  /// The step's `device`, which `rule` says must have this type, or else the first that has.
  NodeIndex device_of(const Yaml& keys, NodeType type, std::string_view needed,
                      std::string_view rule) const;
  NodeIndex gpu_of(const Yaml& keys) const {
    return device_of(keys, NodeType::gpu, "a GPU", "expected a GPU, but");
  }
  std::optional<NodeIndex> optional_device(const Yaml& keys, std::string_view key) const;
  /// The step's `stream`. One that mentions a repeat's index is named by its value.
  StreamName stream_of(const Yaml& keys) const;

  std::optional<std::uint64_t> optional_number(const Yaml& keys, std::string_view key,
                                               std::uint64_t min = 0,
                                               std::uint64_t max = largest_buffer) const;
};

}  // namespace uvasim::scenario
