#include <fmt/format.h>

#include <bitset>
#include <cstring>

#include "sim/formats/trace/cpu/readers.hpp"

namespace uvasim::trace {
namespace {

/// Where a record's arrays start, and how many results and stores it has room for.
struct ChampSimLayout {
  static constexpr std::size_t branch_flags = 8;
  static constexpr std::size_t results = 10;
  static constexpr std::size_t read_slots = 4;

  std::size_t bytes;
  std::size_t write_slots;
  std::size_t operands;
  std::size_t stores;
  std::size_t loads;
};

constexpr ChampSimLayout standard_layout{64, 2, 12, 16, 32};
constexpr ChampSimLayout cloudsuite_layout{96, 4, 14, 24, 56};

// Nearly every instruction names these, which real cores rename or predict.
constexpr std::uint8_t stack_pointer = 6;
constexpr std::uint8_t flags_register = 25;
constexpr std::uint8_t instruction_pointer = 26;

std::uint64_t word_at(const char* bytes, std::size_t index = 0) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes + index * sizeof word, sizeof word);
  return word;
}

/// Null if these bytes can start a record.
const char* object_to_record(const char* record) {
  if (word_at(record) == 0) return "its instruction pointer is zero";
  const char* flags = record + ChampSimLayout::branch_flags;
  return ((flags[0] | flags[1]) & ~1) != 0 ? "its branch flags are not 0 or 1" : nullptr;
}

std::size_t leading_records(std::string_view bytes, std::size_t size) {
  std::size_t count = 0;
  while (count < bytes.size() / size && object_to_record(&bytes[count * size]) == nullptr) ++count;
  return count;
}

class ChampSimReader final : public CpuReader {
 public:
  ChampSimReader(Source& source, const ChampSimLayout& layout, Reading& reading)
      : CpuReader(source, reading), layout_(layout) {}

 private:
  bool read_record() override {
    const std::string_view bytes = peek_record();
    if (bytes.empty()) return false;
    if (bytes.size() < layout_.bytes) {
      refuse(
          fmt::format("it has only {} of {} bytes; the file was cut, or its records have "
                      "another size",
                      bytes.size(), layout_.bytes));
    }
    if (const char* objection = object_to_record(bytes.data())) {
      refuse(fmt::format("{}; the file is damaged, or its records do not have {} bytes", objection,
                         layout_.bytes));
    }
    if (reading_.take()) add_record(bytes.data());
    input_.consume(layout_.bytes);
    ++records_;
    return true;
  }

  std::string_view peek_record() {
    try {
      return input_.peek(layout_.bytes);
    } catch (const InputError&) {
      if (input_.damage().empty()) throw;
      refuse(input_.damage());
    }
  }

  [[noreturn]] void refuse(std::string_view why) const {
    input_.fail_file(
        fmt::format("record {}, at byte {}: {}", records_ + 1, records_ * layout_.bytes, why));
  }

  void add_record(const char* record) {
    add_instruction();
    bool is_from_load = false;
    for (std::size_t slot = 0; slot < ChampSimLayout::read_slots; ++slot) {
      is_from_load |= from_last_load_[static_cast<std::uint8_t>(record[layout_.operands + slot])];
    }
    bool loads = false;
    for (std::size_t slot = 0; slot < ChampSimLayout::read_slots; ++slot) {
      const std::uint64_t address = word_at(record + layout_.loads, slot);
      if (address == 0) continue;
      add_access(address, false, is_from_load && !loads);
      loads = true;
    }
    for (std::size_t slot = 0; slot < layout_.write_slots; ++slot) {
      if (const auto address = word_at(record + layout_.stores, slot)) add_access(address, true);
    }

    if (loads) from_last_load_.reset();
    for (std::size_t slot = 0; slot < layout_.write_slots; ++slot) {
      const auto result = static_cast<std::uint8_t>(record[ChampSimLayout::results + slot]);
      from_last_load_[result] = (loads || is_from_load) && result != 0 && result != stack_pointer &&
                                result != flags_register && result != instruction_pointer;
    }
  }

  void add_access(std::uint64_t address, bool is_write, bool needs_load = false) {
    address_bits_ |= address;
    add(address, 1, is_write, needs_load);
  }

  void finish() override {
    reading_.finish(input_, "instruction");
    reading_.note(
        "ChampSim records no sizes, so each access stays within its line. A load waits for the one "
        "before it if its operands come from that.");
    if (address_bits_ != 0 && address_bits_ >> 32 == 0) {
      reading_.note(
          "No address has more than 32 bits. Some versions of the Pin tracer cut them so, which "
          "can make different pages one.");
    }
  }

  const ChampSimLayout& layout_;
  std::uint64_t records_ = 0;
  std::uint64_t address_bits_ = 0;
  std::bitset<256> from_last_load_;  // the registers whose values depend on it
};

}  // namespace

std::unique_ptr<CpuReader> open_champsim(Source& source, Format format, Reading& reading) {
  return std::make_unique<ChampSimReader>(
      source, format == Format::cloudsuite ? cloudsuite_layout : standard_layout, reading);
}

std::optional<Format> detect_champsim(Input& input) {
  const std::string_view head = input.head();
  // A few records prove little, so then they must also fill the file.
  const auto fits = [head](std::size_t size) {
    const std::size_t count = head.size() / size;
    return leading_records(head, size) == count && (count >= 8 || head.size() % size == 0);
  };
  if (fits(standard_layout.bytes)) return Format::champsim;
  if (fits(cloudsuite_layout.bytes)) return Format::cloudsuite;

  const std::size_t standard = leading_records(head, standard_layout.bytes);
  const std::size_t cloudsuite = leading_records(head, cloudsuite_layout.bytes);
  for (std::size_t size = 16; size <= 512 && size * 2 <= head.size(); size += 8) {
    if (size % standard_layout.bytes == 0 && standard > 2) continue;
    if (!fits(size) || standard == head.size() / standard_layout.bytes) continue;
    input.fail_file(
        fmt::format("this looks like a ChampSim trace with records of {} bytes, from a "
                    "changed tracer; only those of 64 and 96 bytes can be read",
                    size));
  }
  // The reader will say which record is wrong.
  if (standard == 0) return std::nullopt;
  return cloudsuite > standard ? Format::cloudsuite : Format::champsim;
}

}  // namespace uvasim::trace
