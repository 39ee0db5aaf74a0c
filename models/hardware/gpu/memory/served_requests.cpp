#include <algorithm>

#include "models/hardware/gpu/memory/access_traits.hpp"
#include "models/hardware/gpu/memory/load_store_unit.hpp"
#include "sim/base/spread.hpp"

// What happens to a request when its turn at L2 has come.
namespace uvasim::gpu {

using Purpose = LineRequest::Purpose;
using simt::MemoryAccess;

TimedAccess LoadStoreUnit::act_at_home(const LineRequest& request, TimedAccess timed) {
  MemoryAccess& access = accesses_.kept(request.index);
  move_lanes_at(access, {{}, request.lanes}, shared_.memory, request.line);
  shared_.mmu.uses().end(request.l1_slot);
  --all_requests_to_home_;
  --requests_to_home(request.line);
  if (request.type != AccessType::atomic) return timed;

  const bool is_combined = accesses_[request.index].is_combined;
  timed.operations =
      static_cast<std::uint8_t>(is_combined ? 1 : most_at_one_address(access, request.lanes));
  timed.bytes =
      operand_bytes(access, request.lanes) / (is_combined ? simt::warp_size : timed.operations);
  timed.returns_data = access.returns_data();
  timed.is_floating =
      access.atomic.type == simt::AtomicType::f32 || access.atomic.type == simt::AtomicType::f64;
  return timed;
}

void LoadStoreUnit::serve(const LineRequest& request, Cycle cycle) {
  const Time time = shared_.clock.time_of(cycle);
  if (request.purpose == Purpose::leave_device) {
    remote_.send(request.index, time);
    return;
  }
  TimedAccess timed{request.line, request.bytes, request.type, request.sectors, 0, side_};
  if (request.purpose == Purpose::act_at_home) timed = act_at_home(request, timed);
  const auto ask_l2 = [&] { return shared_.clock.cycle_at(shared_.memory.time_of(timed, time)); };
  const AccessInFlight& access = accesses_[request.index];
  const unsigned sharers = shared_.settings.sm.copy_sharers;
  const bool may_merge = (access.copy_group || access.bulk.copy != 0) && sharers > 1 &&
                         request.purpose == Purpose::time && request.type == AccessType::read;
  // Or the first of each neighbourhood would load one side with the reads of all.
  if (may_merge)
    timed.side = static_cast<std::uint8_t>(sm_ / sharers % shared_.settings.l2_cache.partitions);
  Cycle done = request.purpose == Purpose::await_fill ? cycle
               : may_merge ? shared_.copy_merger.read(request, sm_ / sharers, cycle, ask_l2)
                           : ask_l2();
  const bool concerns_l1 =
      request.purpose == Purpose::fill || request.purpose == Purpose::await_fill;
  if (concerns_l1 && l1_.holds(request.l1_slot, request.line)) {
    L1Cache::Line& line = l1_[request.l1_slot];
    if (request.purpose == Purpose::fill && line.open_fills > 0) --line.open_fills;
    done = line.filled_at = std::max(done, line.filled_at);
  }
  accesses_.close_line(request.index, done);
}

std::uint32_t& LoadStoreUnit::requests_to_home(PhysicalAddress line) {
  constexpr std::uint32_t home_filter_size = 2048;
  if (requests_to_home_.empty()) requests_to_home_.resize(home_filter_size);
  return requests_to_home_[spread(line.value / line_bytes, home_filter_size)];
}

}  // namespace uvasim::gpu
