#include "sim/formats/trace/format.hpp"

#include <fmt/format.h>

#include "sim/formats/trace/accesses/readers.hpp"
#include "sim/formats/trace/cpu/readers.hpp"
#include "sim/formats/trace/input/csv.hpp"
#include "sim/formats/trace/mappings/ftrace.hpp"
#include "sim/formats/trace/profile/readers.hpp"

namespace uvasim::trace {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view nsys_advice = "export it with 'nsys export --type sqlite'";

struct Foreign {
  std::string_view magic;
  std::string_view what;
  std::string_view advice;
};

constexpr auto foreign_files = std::to_array<Foreign>({
    {"7z\xBC\xAF", "a 7-Zip archive", "unpack it, and name the trace inside"},
    {"\177ELF", "a program", "trace it first"},
    {"NVIDIA Tegra Profiler Report", "a report of Nsight Systems", nsys_advice},
    {"version https://git-lfs", "a Git LFS pointer", "fetch the trace with 'git lfs pull'"},
});

/// Text that a tracing tool printed, but that has no records.
void refuse_reports(const Input& input, std::string_view head) {
  std::uint64_t number = 0;
  any_line(head, [&](std::string_view line) {
    ++number;
    const auto refuse = [&](std::string_view what, std::string_view advice) {
      input.fail_at(number, 1, fmt::format("this is {}; {}", what, advice));
    };
    const std::string_view again =
        "make it with 'nsys stats --report cuda_gpu_trace --format csv' or 'nvprof "
        "--print-gpu-trace --csv'";
    if (is_summary_heading(line)) refuse("a profiler's summary, with no row for each event", again);
    if (line.starts_with("Start ") && contains(line, " Duration ") && !contains(line, ",")) {
      refuse("a profiler's table for the screen, not its CSV", again);
    }
    if (contains(line, "Start") && contains(line, "Duration") && contains(line, "Pid")) {
      refuse("a profiler's list of calls, not of the GPU's work", again);
    }
    if ((contains(line, "Start") || contains(line, "Duration")) &&
        (contains(line, "Strm") || contains(line, "Stream")) && Header(line).size() > 3) {
      refuse("a profiler's table that lacks a column", "it needs Start, Duration and Name");
    }
    if (line.starts_with("==") && contains(line, "Lackey, an example Valgrind tool")) {
      refuse("a log of lackey without any accesses", "run it with --trace-mem=yes");
    }
    return false;
  });
}

std::optional<Format> detect_text_format(std::string_view head) {
  if (looks_like_kineto(head)) return Format::kineto;
  std::optional<Format> found;
  any_line(head, [&](std::string_view line) {
    if (is_accelsim_line(line)) found = Format::accelsim;
    if (is_nvbit_line(line)) found = Format::nvbit;
    if (is_lackey_record(line)) found = Format::lackey;
    if (is_ftrace_line(line)) found = Format::ftrace;
    if (is_access_heading(line)) found = Format::uvasim;
    if (!found) found = format_of_profile_heading(line);
    return found.has_value();
  });
  return found;
}

}  // namespace

std::string_view describe(Format format) {
  constexpr std::array<std::string_view, format_names.size()> descriptions{
      "a Valgrind lackey trace",
      "a ChampSim trace",
      "a ChampSim CloudSuite trace",
      "a DynamoRIO trace",
      "an Accel-Sim trace",
      "an NVBit memory trace",
      "a uvasim trace",
      "a trace of Linux's mappings for DMA",
      "a PyTorch profile",
      "an Nsight Systems profile",
      "an Nsight Systems database",
      "an nvprof profile"};
  return descriptions.at(static_cast<std::size_t>(format));
}

void refuse_non_traces(Input& input) {
  const std::string_view head = input.head();
  if (head.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    input.fail_file(input.damage().empty() ? "this file is empty" : input.damage());
  }
  for (const Foreign& foreign : foreign_files) {
    if (head.starts_with(foreign.magic)) {
      input.fail_file(fmt::format("this is {}, not a trace; {}", foreign.what, foreign.advice));
    }
  }
}

std::optional<Format> detect_format(Input& input) {
  refuse_non_traces(input);
  const std::string_view head = input.head();
  if (head.starts_with("SQLite format 3\0"sv)) return Format::nsys_sqlite;
  if (looks_like_drmemtrace(head)) return Format::drmemtrace;
  const bool is_binary = contains(head.substr(0, 64), "\0"sv);
  std::optional<Format> found = is_binary ? detect_champsim(input) : std::nullopt;
  if (!found) found = detect_text_format(head);
  if (found) return found;
  if (!input.damage().empty()) input.fail_file(input.damage());
  if (contains(head, "\0"sv)) refuse_unknown_format(input);
  refuse_reports(input, head);
  return std::nullopt;
}

void refuse_unknown_format(const Input& input) {
  input.fail_at(1, 1, fmt::format("this is not a trace of {}", known_tracers));
}

}  // namespace uvasim::trace
