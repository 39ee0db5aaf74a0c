#include "sim/formats/trace/accesses/gpu_readers.hpp"

#include <fmt/format.h>

#include "sim/base/lookup.hpp"
#include "sim/formats/trace/accesses/fields.hpp"
#include "sim/formats/trace/input/text.hpp"

namespace uvasim::trace {
namespace {

// A field of a null pointer lies in the first pages, which no system maps.
constexpr std::uint64_t first_mapped_address = page_bytes;

}  // namespace

Instruction SassReader::decode(std::string_view opcode, bool has_addresses) {
  if (const auto known = decode_opcode(opcode)) return *known;
  const auto number = static_cast<std::uint32_t>(writer.script().instructions.size());
  unknown_[number] = {shortened(take_until(opcode, "."), 20)};
  if (!has_addresses) return {};
  return {.kind = Instruction::Kind::memory, .op = {simt::OpClass::event}, .space = std::nullopt};
}

void SassReader::add(PhaseWriter& kernel, std::uint64_t block, std::uint64_t warp,
                     WarpRecord& record) {
  if (UnknownOpcode* unknown = find_in(unknown_, record.instruction)) ++unknown->count;
  if (record.space == simt::Space::global) {
    for_each_bit(record.accessing, [&](unsigned lane) {
      if (record.addresses[lane] >= first_mapped_address) return;
      record.accessing &= ~(1U << lane);
      ++null_lanes_;
    });
  }
  kernel.add(block, warp, record);
}

void SassReader::finish(const Input& input) {
  constexpr std::size_t most_named = 8;
  reading.finish(input, "kernel");
  reading.note("Kernels run one after another. The trace has no times, and no copies to the host.");
  reading.note_count(empty_kernels, "kernel", "had no records.");
  reading.note_count(partial_kernels, "kernel", "lacked some blocks, so only the others ran.");
  reading.note_count(null_lanes_, "active lane", "had a null address, and accessed nothing.");
  reading.note_count(other_lines, "line", "of other output had no part in the replay.");

  std::map<std::string, std::uint64_t> counts;
  for (const auto& entry : unknown_) counts[entry.second.name] += entry.second.count;
  std::vector<std::string> names;
  for (const auto& [name, count] : counts) {
    writer.script().unknown_instructions += count;
    if (names.size() < most_named) names.push_back(fmt::format("{} ({})", name, count));
  }
  reading.note_count(
      writer.script().unknown_instructions, "instruction",
      fmt::format("had an unknown opcode, and ran as integer work or as a load: {}{}.",
                  fmt::join(names, ", "), counts.size() > most_named ? " and others" : ""));
}

simt::Dim3 read_triple(const Input& input, std::string_view text) {
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  const auto read = [&](std::string_view word, std::uint32_t most) {
    return static_cast<std::uint32_t>(
        read_decimal(input, trimmed(word), "three numbers within CUDA's limits", most));
  };
  return {read(take_until(text, ","), largest_grid.x), read(take_until(text, ","), largest_grid.y),
          read(text, largest_grid.z)};
}

std::uint32_t read_block_threads(const Input& input, std::string_view text) {
  const std::uint64_t threads = read_triple(input, text).volume();
  if (threads == 0 || threads > simt::max_block_threads) {
    input.fail(fmt::format("a block has 1 to {} threads", simt::max_block_threads), text);
  }
  return static_cast<std::uint32_t>(threads);
}

std::uint64_t read_block_index(const Input& input, simt::Dim3 place, simt::Dim3 grid) {
  if (place.x >= grid.x || place.y >= grid.y || place.z >= grid.z) {
    input.fail(fmt::format("this block lies outside the grid of {},{},{}", grid.x, grid.y, grid.z));
  }
  return (std::uint64_t{place.z} * grid.y + place.y) * grid.x + place.x;
}

}  // namespace uvasim::trace
