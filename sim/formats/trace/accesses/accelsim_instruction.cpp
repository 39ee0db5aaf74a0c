#include <fmt/format.h>

#include <bit>

#include "sim/base/units.hpp"
#include "sim/formats/trace/accesses/fields.hpp"
#include "sim/formats/trace/accesses/gpu_readers.hpp"
#include "sim/formats/trace/input/text.hpp"

namespace uvasim::trace {
namespace {

constexpr std::uint64_t window_bytes = 16 * MiB;

/// A count and that many registers.
std::string_view take_registers(const Input& input, std::string_view& text) {
  std::uint64_t count = read_decimal(input, take_word(text), "a number of registers", 64);
  const char* start = text.data();
  for (; count > 0; --count) {
    const std::string_view name = take_word(text);
    if (name.empty() || name.front() < 'A') input.fail("expected a register", name);
  }
  return {start, text.data()};
}

void set_registers(Instruction& instruction, std::string_view results, std::string_view operands) {
  simt::TimingOp& op = instruction.op;
  while (!results.empty() && op.write == simt::no_result) {
    op.write = decode_register(take_word(results)).value_or(simt::no_result);
  }
  for (std::size_t used = 0; !operands.empty() && used < op.reads.size();) {
    if (const auto read = decode_register(take_word(operands))) op.reads[used++] = *read;
  }
  if (instruction.kind == Instruction::Kind::memory && op.write != simt::no_result) {
    instruction.further_results = static_cast<std::uint8_t>(
        std::min((instruction.lane_bytes - 1) / 4, Instruction::register_count - 1 - op.write));
  }
}

std::uint64_t read_step(const Input& input, std::string_view word) {
  // Some versions print a negative step as a large unsigned one.
  if (!word.starts_with('-')) return read_decimal(input, word, "a step between addresses");
  return 0 - read_decimal(input, word.substr(1), "a step between addresses");
}

void read_addresses(const Input& input, std::string_view text, WarpRecord& record) {
  enum Mode : std::uint8_t { listed, strided, stepped };
  const auto mode = read_decimal(input, take_word(text), "an address mode from 0 to 2", stepped);
  const auto next_address = [&] {
    const std::string_view word = take_word(text);
    if (!has_hex_prefix(word)) {
      input.fail(fmt::format("expected an address, for a mask with {}",
                             count_of(std::popcount(record.lanes), "active lane")),
                 word);
    }
    return read_hex(input, word, "an address");
  };
  record.accessing = record.lanes;
  if (record.lanes == 0) return;
  std::uint64_t address = next_address();
  const std::uint64_t stride = mode == strided ? read_step(input, take_word(text)) : 0;
  record.addresses[std::countr_zero(record.lanes)] = address;
  for_each_bit(record.lanes & (record.lanes - 1), [&](unsigned lane) {
    if (mode == listed) {
      address = next_address();
    } else {
      address += mode == strided ? stride : read_step(input, take_word(text));
    }
    record.addresses[lane] = address;
  });
}

simt::Space space_of_generic(const WarpRecord& record, MemoryWindows windows) {
  std::uint64_t address = 0;
  for_each_bit(record.accessing, [&](unsigned lane) {
    if (address == 0) address = record.addresses[lane];
  });
  if (windows.shared != 0 && address - windows.shared < window_bytes) return simt::Space::shared;
  if (windows.local != 0 && address - windows.local < window_bytes) return simt::Space::local;
  return simt::Space::global;
}

}  // namespace

void read_accelsim_instruction(const Input& input, std::string_view text, MemoryWindows windows,
                               SassReader& sass, WarpRecord& record) {
  read_hex(input, take_word(text), "a PC");
  const std::string_view mask = take_word(text);
  if (mask.size() > 8) input.fail("a mask has eight digits", mask);
  record.lanes = static_cast<simt::LaneMask>(read_hex(input, mask, "a mask"));

  const char* start = text.data();
  const std::string_view results = take_registers(input, text);
  const std::string_view opcode = take_word(text);
  if (opcode.empty() || opcode.front() < 'A') input.fail("expected an opcode", opcode);
  const std::string_view operands = take_registers(input, text);
  const std::uint64_t width = read_decimal(input, take_word(text), "the bytes of an access", 4096);
  record.instruction = sass.writer.instruction_for({start, text.data()}, [&] {
    Instruction instruction = sass.decode(opcode, width > 0);
    if (width > 0) instruction.set_lane_bytes(width);
    set_registers(instruction, results, operands);
    return instruction;
  });

  record.accessing = 0;
  if (width == 0) return;
  read_addresses(input, text, record);
  const Instruction& instruction = sass.writer.script().instructions[record.instruction];
  if (instruction.kind != Instruction::Kind::memory) record.accessing = 0;
  record.space = instruction.space ? *instruction.space : space_of_generic(record, windows);
}

}  // namespace uvasim::trace
