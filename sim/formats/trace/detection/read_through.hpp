#pragma once

#include "sim/formats/trace/accesses/readers.hpp"
#include "sim/formats/trace/cpu/readers.hpp"
#include "sim/formats/trace/mappings/ftrace.hpp"
#include "sim/formats/trace/profile/readers.hpp"

namespace uvasim::trace {

/// Reads a trace of any format and keeps nothing but `reading`. Throws InputError.
inline void read_through(Source& source, Format format, const Processors& processors,
                         Reading& reading) {
  if (is_cpu_trace(format)) {
    for (const auto reader = open_cpu_trace(source, format, reading); reader->next_batch();) {
    }
  } else if (format == Format::ftrace) {
    read_ftrace(source, reading);
  } else if (is_profile(format)) {
    read_profile(source, format, reading);
  } else {
    read_script(source, format, processors, reading);
  }
}

}  // namespace uvasim::trace
