#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/driver/host_thread.hpp"
#include "models/frontends/trace/issued_work.hpp"
#include "sim/trace/accesses/script.hpp"

namespace uvasim::frontend {

using driver::Side;

/// Processor 0 of a trace is the CPU, and the devices follow.
constexpr Side side_of(trace::Processors::Index processor) {
  return processor == 0 ? Side() : processor - 1;
}

/// Makes a buffer of each of a trace's regions, in the memory that the design says. Mirrored ones
/// are copied as a careful programmer would, but by the page, since a region may hold many arrays.
class Placement {
 public:
  /// Where a byte of the trace lies, and how many follow it there.
  struct Spot {
    driver::Place place;
    std::uint64_t bytes = 0;
  };

  Placement(const std::vector<trace::Region>& regions, driver::Driver& driver,
            driver::HostThread& host, IssuedWork& work);

  /// Before anything else. It takes no time, as a scenario's buffers do not.
  Task<> allocate();

  /// Gives the side its half of any mirrored buffer among the pages.
  Task<> make_halves(Side side, trace::PageRange pages);
  /// Makes the pages ready for the side's accesses, with commands in `stream`.
  Task<> prepare(Side side, const std::vector<trace::PageRange>& reads,
                 const std::vector<trace::PageRange>& writes, const std::string& stream);
  /// The copies that a command on these pages must wait for, which may be in other streams.
  void add_arrivals(Side side, trace::PageRange pages, driver::Commands& after);
  void note_write(Side side, trace::PageRange pages);

  /// In the side's half, if the buffer is mirrored.
  Spot locate(Side side, std::uint64_t address);
  bool is_mirrored(std::uint64_t address) { return buffer_at(address).is_mirrored; }
  bool has_been_used(trace::PageRange pages) const { return !used_.present(pages).empty(); }
  /// A side that has the newest contents of all the pages: `preferred` if possible.
  std::optional<Side> holder_of(trace::PageRange pages, Side preferred);
  /// The parts of `pages` that lie in each buffer.
  std::vector<trace::PageRange> split(trace::PageRange pages) const;

  /// What was copied from the host although no record had put it there.
  std::uint64_t assumed_bytes() const { return assumed_bytes_; }

 private:
  struct Buffer {
    const trace::Region* region = nullptr;
    bool is_mirrored = false;
    std::map<Side, driver::AllocationPtr> halves;
    std::map<Side, driver::CommandPtr> arrivals;
  };

  driver::AllocationRequest request_for(Buffer& buffer) const;
  std::size_t first_reaching(std::uint64_t page) const;
  Buffer& buffer_at(std::uint64_t address) {
    return buffers_[first_reaching(address / trace::page_bytes)];
  }
  Task<> bring(Buffer& buffer, Side side, trace::PageRange pages, const std::string& stream);
  Task<> open_in_place(Buffer& buffer, driver::DeviceId device, trace::PageRange pages,
                       const std::string& stream);

  driver::Driver& driver_;
  driver::HostThread& host_;
  IssuedWork& work_;
  std::vector<Buffer> buffers_;
  std::map<Side, trace::Pages> newest_;
  trace::Pages used_;
  std::uint64_t assumed_bytes_ = 0;
};

}  // namespace uvasim::frontend
