#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/formats/trace/format.hpp"
#include "sim/formats/trace/reading.hpp"

namespace uvasim::trace {

struct CpuAccess {
  static constexpr std::uint32_t most_bytes = 4096;

  std::uint64_t address = 0;
  std::uint32_t bytes = 0;         // 0 where there are only instructions
  std::uint16_t instructions = 0;  // that have begun since the access before
  bool is_write = false;
  bool needs_last_load = false;
};

/// Reads a CPU's trace a few thousand records at a time.
class CpuReader {
 public:
  CpuReader(Source& source, Reading& reading)
      : input_(source, reading.on_progress()), reading_(reading) {}
  virtual ~CpuReader() = default;

  /// Null after the last. Throws InputError.
  const std::vector<CpuAccess>* next_batch();

 protected:
  /// Adds the next record's accesses, if it is selected. False at the end.
  virtual bool read_record() = 0;
  virtual void finish() = 0;

  void add_instruction() { ++instructions_; }
  void add(std::uint64_t address, std::uint32_t bytes, bool is_write, bool needs_load = false) {
    batch_.push_back({address, bytes, instructions_, is_write, needs_load});
    instructions_ = 0;
  }

  Input input_;
  Reading& reading_;

 private:
  std::vector<CpuAccess> batch_;
  std::uint16_t instructions_ = 0;
  bool has_ended_ = false;
};

/// For a format of which is_cpu_trace holds.
std::unique_ptr<CpuReader> open_cpu_trace(Source& source, Format format, Reading& reading);

std::unique_ptr<CpuReader> open_lackey(Source& source, Reading& reading);
bool is_lackey_record(std::string_view line);

std::unique_ptr<CpuReader> open_drmemtrace(Source& source, Reading& reading);
bool looks_like_drmemtrace(std::string_view head);

std::unique_ptr<CpuReader> open_champsim(Source& source, Format format, Reading& reading);
/// Throws an InputError for records of another size.
std::optional<Format> detect_champsim(Input& input);

}  // namespace uvasim::trace
