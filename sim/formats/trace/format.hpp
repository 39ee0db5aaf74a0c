#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/formats/trace/input/input.hpp"

namespace uvasim::trace {

enum class Format : std::uint8_t {
  lackey,
  champsim,
  cloudsuite,
  drmemtrace,
  accelsim,
  nvbit,
  uvasim,
  ftrace,
  kineto,
  nsys,
  nsys_sqlite,
  nvprof,
};

/// As a step's `format` names them.
inline constexpr std::array<std::string_view, 12> format_names{
    "lackey",     "champsim",    "champsim-cloudsuite",
    "drmemtrace", "accelsim",    "nvbit",
    "uvasim",     "ftrace",      "kineto",
    "nsys",       "nsys-sqlite", "nvprof"};

/// Which reader takes a format.
constexpr bool is_cpu_trace(Format format) { return format <= Format::drmemtrace; }
constexpr bool is_profile(Format format) { return format >= Format::kineto; }

inline constexpr std::string_view known_tracers =
    "lackey, ChampSim, DynamoRIO, Accel-Sim, NVBit, ftrace, the PyTorch profiler, Nsight Systems, "
    "nvprof or uvasim";

/// For people: "a Valgrind lackey trace".
std::string_view describe(Format format);

/// Throws an InputError for contents that are empty, or that are an archive or the like.
void refuse_non_traces(Input& input);
/// Tells the format from the first contents. Nothing for text that is in none of the formats.
/// Throws an InputError for anything else, and for a report that is known not to be a trace.
std::optional<Format> detect_format(Input& input);
[[noreturn]] void refuse_unknown_format(const Input& input);

}  // namespace uvasim::trace
