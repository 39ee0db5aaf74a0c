#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/formats/trace/accesses/script.hpp"
#include "sim/formats/trace/format.hpp"
#include "sim/formats/trace/reading.hpp"

namespace uvasim::trace {

/// The first line of uvasim's own format, which names its version.
inline constexpr std::string_view version_line = "# uvasim trace 1";

/// Reads all the selected records of an Accel-Sim, NVBit or uvasim trace. Throws InputError.
std::unique_ptr<Script> read_script(Source& source, Format format, const Processors& processors,
                                    Reading& reading);

/// The kernels' files, if this is an Accel-Sim list.
std::vector<std::string> files_named_by(Source& source);

// Each of these says whether a line gives the format away.
bool is_accelsim_line(std::string_view line);
bool is_nvbit_line(std::string_view line);
bool is_access_heading(std::string_view line);

}  // namespace uvasim::trace
