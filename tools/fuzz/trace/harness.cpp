// Any bytes must give records that can be replayed. Those that show no format are read as each.

#include "tools/fuzz/harness.hpp"

#include <algorithm>

#include "sim/formats/trace/accesses/warp_records.hpp"
#include "sim/formats/trace/detection/read_through.hpp"

namespace uvasim::fuzz {
namespace {

using namespace trace;

void insist_on_region(const Script& script, std::uint64_t address) {
  insist(std::ranges::any_of(script.regions,
                             [=](const Region& region) {
                               return region.pages.first <= address / page_bytes &&
                                      address / page_bytes < region.pages.end;
                             }),
         "each access is to a region");
}

/// What the replay relies on.
void check_chunk(const Script& script, const Phase& phase, const Chunk& chunk) {
  constexpr int most_checked = 256;
  ChunkCursor cursor(script.spool);
  cursor.add(chunk.bytes);
  if (phase.kind != Phase::Kind::kernel) {
    for (AccessRun run; cursor.next(run);) {
      insist_on_region(script, run.address);
      insist_on_region(script, run.address + (run.count - 1) * run.stride + run.bytes - 1);
    }
    return;
  }
  insist(chunk.warp * simt::warp_size < phase.block_threads, "a warp is in its block");
  WarpRecord record;
  for (int count = 0; count < most_checked && cursor.next(record); ++count) {
    const Instruction& instruction = script.instructions.at(record.instruction);
    insist(instruction.op.write + instruction.further_results < Instruction::register_count,
           "the registers exist");
    for_each_bit(record.space == simt::Space::global ? record.accessing : 0, [&](auto lane) {
      insist(record.addresses[lane] % instruction.lane_bytes == 0, "lanes are aligned");
      insist_on_region(script, record.addresses[lane]);
    });
  }
}

void read_as(Source& source, Format format, Selection selection) {
  using Kind = Processors::Kind;
  const Processors processors{{{"cpu"}, {"gpu0", Kind::gpu}, {"fpga0", Kind::fpga}}, 1};
  Reading reading(selection);
  if (is_cpu_trace(format) || is_profile(format) || format == Format::ftrace) {
    read_through(source, format, processors, reading);
    return;
  }
  const auto script = read_script(source, format, processors, reading);
  for (auto phases = script->phases.cursor(); const std::optional<Phase> phase = phases.next();) {
    for (const Chunk& chunk : script->spool.load(phase->chunks))
      check_chunk(*script, *phase, chunk);
  }
}

}  // namespace

void try_bytes(std::string_view bytes) {
  Source source(Source::InMemory{"fuzz/input", bytes});
  Input input(source);
  const Selection selection = bytes.size() % 8 == 1 ? Selection{1, 2} : Selection{};
  if (const std::optional<Format> format = detect_format(input)) {
    return read_as(source, *format, selection);
  }
  for (std::size_t format = 0; format < format_names.size(); ++format) {
    attempt([&] { read_as(source, static_cast<Format>(format), selection); });
  }
}

}  // namespace uvasim::fuzz
