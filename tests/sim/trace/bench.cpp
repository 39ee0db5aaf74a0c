#include "tests/sim/trace/bench.hpp"

#include "sim/formats/trace/accesses/warp_records.hpp"
#include "sim/formats/trace/detection/read_through.hpp"

namespace uvasim::testing {
namespace {

using namespace trace;

Lines describe_cpu(CpuReader& reader) {
  Lines lines;
  while (const auto* batch = reader.next_batch()) {
    for (const CpuAccess& access : *batch) {
      lines.push_back(fmt::format("{}i {} {:x},{}{}", access.instructions,
                                  access.is_write ? "S" : "L", access.address, access.bytes,
                                  access.needs_last_load ? " dependent" : ""));
    }
  }
  return lines;
}

Lines describe_profile(Profile& profile) {
  constexpr std::array kinds{"kernel", "copy", "fill", "migration", "host_wait", "stream_wait"};
  constexpr std::array memories{"device", "pageable", "pinned", "host"};
  Lines lines;
  for (auto events = profile.events.cursor(); const auto event = events.next();) {
    lines.push_back(fmt::format("{} {}+{} s{}", kinds.at(static_cast<int>(event->kind)),
                                event->start - profile.start, event->end - event->start,
                                event->stream));
    if (!event->bytes) continue;
    lines.back() +=
        fmt::format(" {} {}>{}", *event->bytes, memories.at(static_cast<int>(event->from)),
                    memories.at(static_cast<int>(event->to)));
  }
  return lines;
}

void describe_chunk(const Script& script, const Phase& phase, const Chunk& chunk, Lines& lines) {
  constexpr std::array spaces{"global", "local", "shared"};
  ChunkCursor cursor(script.spool);
  cursor.add(chunk.bytes);
  for (AccessRun run; phase.kind == Phase::Kind::accesses && cursor.next(run);) {
    lines.push_back(
        fmt::format("{} {:x},{} x{}", run.is_write ? "S" : "L", run.address, run.bytes, run.count));
  }
  for (WarpRecord record; cursor.next(record);) {
    lines.push_back(fmt::format("{}.{} {:x}", chunk.block, chunk.warp, record.lanes));
    if (record.accessing == 0) continue;
    lines.back() += fmt::format(" {} {}B {:x}..{:x}", spaces.at(static_cast<int>(record.space)),
                                script.instructions[record.instruction].lane_bytes,
                                record.addresses.at(std::countr_zero(record.accessing)),
                                record.addresses.at(31 - std::countl_zero(record.accessing)));
  }
}

Lines describe_script(Script& script) {
  constexpr std::array kinds{"kernel", "accesses", "upload", "copy", "fill",
                             "map",    "unmap",    "ended",  "sync"};
  Lines lines;
  for (auto phases = script.phases.cursor(); const auto phase = phases.next();) {
    lines.emplace_back(kinds.at(static_cast<int>(phase->kind)));
    for (const Chunk& chunk : script.spool.load(phase->chunks)) {
      describe_chunk(script, *phase, chunk, lines);
    }
  }
  return lines;
}

}  // namespace

Read read(Source& source, Selection selection) {
  Input input(source);
  const std::optional<Format> format = detect_format(input);
  if (!format) refuse_unknown_format(input);
  Reading reading(selection);
  Read result{*format};
  if (is_cpu_trace(*format)) {
    result.records = describe_cpu(*open_cpu_trace(source, *format, reading));
  } else if (is_profile(*format)) {
    result.records = describe_profile(*read_profile(source, *format, reading));
  } else {
    const Processors processors{{{"cpu"}, {"gpu0", Processors::Kind::gpu}},
                                *format == Format::uvasim ? 0U : 1U};
    result.records = describe_script(*read_script(source, *format, processors, reading));
  }
  result.notes = fmt::format("{}", fmt::join(reading.notes(), " "));
  return result;
}

Read read(const std::string& bytes, Selection selection) {
  Source source(Source::InMemory{"t", bytes});
  return read(source, selection);
}

std::string refusal(const std::string& bytes, Selection selection) {
  try {
    read(bytes, selection);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

}  // namespace uvasim::testing
