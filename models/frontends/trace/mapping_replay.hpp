#pragma once

#include <deque>
#include <map>

#include "models/frontends/trace/replay.hpp"
#include "models/hardware/memory/range_allocator.hpp"
#include "sim/formats/trace/mappings/ftrace.hpp"

namespace uvasim::frontend {

/// Makes a kernel's mappings for DMA again, each on its own core and no sooner than it was made.
class MappingReplay final : public Replay {
 public:
  using Replay::Replay;

 private:
  /// Memory that stands in for the kernel's.
  struct Pool {
    driver::AllocationPtr allocation;
    RangeAllocator free;
  };
  struct Mapping {
    explicit Mapping(EventQueue& events) : is_made(events) {}

    Latch is_made;
    Pool* pool = nullptr;
    std::uint64_t offset = 0;
    std::uint64_t span = 0;
    driver::MappingRequest request;
    driver::CommandPtr transfer;
  };
  struct Core {
    driver::HostThread thread;
    std::shared_ptr<Latch> is_free;  // once its events so far are over
  };

  Task<> issue() override;
  void describe(Result& result, view::Section& section) const override;

  Core& core_for(std::uint32_t recorded);
  driver::DeviceId device_for(std::uint32_t recorded);
  Task<> follow(trace::MappingEvent event, std::shared_ptr<Mapping> mapping, bool is_new);
  Task<> map(driver::HostThread& thread, trace::MappingEvent event, Mapping& mapping);
  Task<> unmap(driver::HostThread& thread, Mapping& mapping);
  Task<> find_room(Mapping& mapping, std::uint64_t bytes);

  std::unique_ptr<trace::MappingEvents> recorded_;
  std::deque<Pool> pools_;
  std::map<std::uint32_t, Core> cores_;
  Semaphore room_{events_, 4096};  // for events that have been read, and are not over
  std::optional<Fault> fault_;
  Time recorded_span_{};
  Time mapping_time_{};
  Time unmapping_time_{};
  std::uint64_t maps_ = 0;
  std::uint64_t unmaps_ = 0;
  TaskGroup tasks_{events_};
};

}  // namespace uvasim::frontend
