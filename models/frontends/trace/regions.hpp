#pragma once

#include <vector>

#include "models/driver/placement/operands.hpp"
#include "sim/formats/trace/accesses/script.hpp"

namespace uvasim::frontend {

using driver::Side;

/// Processor 0 of a trace is the CPU, and the devices follow.
constexpr Side side_of(trace::Processors::Index processor) {
  return processor == 0 ? Side() : processor - 1;
}

/// The buffers that stand for a trace's regions, and where its addresses lie in them.
class Regions {
 public:
  /// Some of one region's bytes.
  struct Part {
    const trace::Region* region = nullptr;
    driver::BufferPtr buffer;
    driver::Ranges ranges;
  };

  Regions(trace::Script& script, driver::Placement& placement);

  /// Before anything else, and only once. Unless the run is one-shot it takes no time, as a
  /// scenario's buffers do not.
  Task<> allocate(bool is_one_shot);
  /// For a one-shot run: reads what devices have written, and frees it all.
  Task<> release(driver::Operands::OnCopy on_copy);

  driver::BufferOffset find(std::uint64_t address) const;
  /// In the side's half, if the buffer is mirrored.
  driver::Place place_on(Side side, std::uint64_t address) const;
  /// These addresses, buffer by buffer.
  std::vector<Part> split(const driver::Ranges& addresses) const;

  /// What a device reads before any record has written it, outside declared buffers.
  std::uint64_t assumed_bytes() const { return assumed_bytes_; }

 private:
  driver::BufferRequest request_for(const trace::Region& region) const;
  std::size_t first_reaching(std::uint64_t address) const;
  /// Widened to the whole of each declared buffer.
  driver::Ranges with_declared(driver::Ranges addresses) const;
  Task<> pass_over(Part part, bool is_write, driver::Operands::OnCopy on_copy);

  trace::Script& script_;
  driver::Placement& placement_;
  std::vector<driver::BufferPtr> buffers_;  // by region
  driver::Ranges inputs_;                   // these three are addresses
  driver::Ranges uploads_;
  driver::Ranges outputs_;
  std::uint64_t assumed_bytes_ = 0;
};

driver::Ranges addresses_of(const trace::Script& script, trace::Stored<trace::PageRange> pages);

}  // namespace uvasim::frontend
