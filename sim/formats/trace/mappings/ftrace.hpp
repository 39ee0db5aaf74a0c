#pragma once

#include <memory>
#include <optional>

#include "sim/base/dma_direction.hpp"
#include "sim/formats/trace/input/sorted_spool.hpp"
#include "sim/formats/trace/input/source.hpp"
#include "sim/formats/trace/reading.hpp"

namespace uvasim::trace {

/// A core of Linux maps memory for a device, or ends that mapping.
struct MappingEvent {
  std::uint64_t line = 0;
  std::int64_t time_ns = 0;
  std::uint64_t mapping = 0;  // the same for both of its events
  std::uint64_t bytes = 0;
  std::uint32_t offset = 0;  // in its first page
  std::uint32_t core = 0;
  std::uint32_t device = 0;  // in the order of their first events
  std::uint32_t pieces = 1;  // events of the file that it stands for
  std::optional<DmaDirection> direction;
  bool is_unmapping = false;
};

constexpr std::uint64_t line_of(const MappingEvent& event) { return event.line; }
using MappingEvents = SortedSpool<MappingEvent, line_of>;

/// The selected events. Throws InputError.
std::unique_ptr<MappingEvents> read_ftrace(Source& source, Reading& reading);

bool is_ftrace_line(std::string_view line);

}  // namespace uvasim::trace
