#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/formats/trace/accesses/script.hpp"

namespace uvasim::trace {

/// One execution of an instruction by a warp.
struct WarpRecord {
  std::uint32_t instruction = 0;  // into Script::instructions
  simt::LaneMask lanes = 0;
  simt::LaneMask accessing = 0;  // those that have an address
  simt::Space space = simt::Space::global;
  simt::PerLane<std::uint64_t> addresses;
};

/// Most records take one or two bytes, and an access with a stride ten.
void append_record(std::string& bytes, const WarpRecord& record);

/// Reads chunks as one run of bytes, a kilobyte at a time.
class ChunkCursor {
 public:
  explicit ChunkCursor(const Spool& spool) : spool_(&spool) {}

  void clear();
  void add(Stored<char> chunk) { chunks_.push_back(chunk); }

  /// These two are false at the end.
  bool next(WarpRecord& record);
  bool next(AccessRun& run);

 private:
  bool has_more() { return at_ < held_.size() || refill(); }
  bool refill();
  char take_byte() { return has_more() ? held_[at_++] : char{0}; }
  std::uint64_t take_number();
  std::uint64_t take_difference();

  const Spool* spool_;
  std::vector<Stored<char>> chunks_;
  std::size_t chunk_ = 0;
  std::vector<char> held_;
  std::size_t at_ = 0;
};

void append_run(std::string& bytes, const AccessRun& run);

}  // namespace uvasim::trace
