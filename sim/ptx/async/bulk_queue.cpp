#include "sim/ptx/async/bulk_queue.hpp"

#include <fmt/core.h>

#include <cmath>

#include "sim/ptx/async/team.hpp"
#include "sim/ptx/instructions/lanewise.hpp"
#include "sim/ptx/instructions/plain_access.hpp"

namespace uvasim::ptx {
namespace bulk {
namespace {

using Route = BulkOrder::Route;
using Element = TensorMap::Element;
using simt::AccessKind;
using simt::AtomicType;

constexpr u32 piece_bytes = BoxParts::whole_piece;
constexpr std::size_t most_maps = 16;

bool writes_shared(const BulkOrder& order) {
  return order.route == Route::load || order.route == Route::to_peer;
}

u32 destination_of(const BulkOrder& order) {
  return order.route == Route::to_peer ? static_cast<u32>(order.address) : order.shared;
}

/// Calls `visit(block, base)` for each that gets the data and has not ended, with the cluster's
/// address of its first byte.
template <class Visit>
void for_each_receiver(const BulkOrder& order, Team& team, Visit visit) {
  const auto reach = [&](u32 base) {
    if (Team* holder = team.holder_of(base)) visit(*holder, holder == &team ? 0 : base);
  };
  if (!order.multicast) return reach(destination_of(order) & ~simt::shared_offset_mask);
  for_each_bit(u32{*order.multicast}, [&](unsigned rank) { reach(simt::in_peer(0, rank)); });
}

void check_range(const Lane& lane, u32 address, u64 bytes, u32 alignment) {
  const u32 offset = address & simt::shared_offset_mask;
  const std::size_t size = lane.context.memory->shared.size();
  if (offset % alignment != 0) {
    lane.fail(FaultKind::misaligned_address,
              fmt::format("a bulk copy needs shared address {:#x} to be a multiple of {}", offset,
                          alignment),
              offset);
  }
  if (offset + bytes > size) {
    lane.fail(FaultKind::illegal_address,
              fmt::format(
                  "a bulk copy's {} bytes at shared address {:#x} go beyond the {} of that memory",
                  bytes, offset, size),
              offset);
  }
}

void check_box(const Lane& lane, const BulkOrder& order, const TensorMap& map,
               const BoxPlace& place) {
  if (const auto objection = map.objection())
    lane.fail(FaultKind::trap, "the tensor map is not valid: " + *objection);
  if (map.rank() != place.rank || (map.is_of_pixels != 0) != place.is_of_pixels) {
    lane.fail(FaultKind::trap, fmt::format("this copy does not suit a map of {} with a rank of {}",
                                           map.is_of_pixels != 0 ? "pixels" : "tiles", map.rank()));
  }
  if (std::int64_t{place.start[0]} * map.element_bytes() % piece_bytes != 0) {
    lane.fail(FaultKind::misaligned_address,
              fmt::format(
                  "a box starts at element {} of its rows, which is not at a multiple of 16 bytes",
                  place.start[0]));
  }
  if (order.route == Route::store && std::ranges::min(place.start) < 0)
    lane.fail(FaultKind::trap, "a box that is stored cannot start before its tensor");
  const std::size_t largest = 256 * 1024;
  if (order.route != Route::prefetch) check_range(lane, order.shared, room_of_box(map), 128);
  if (room_of_box(map) > largest)
    lane.fail(FaultKind::trap, "the box is larger than any shared memory");
}

AtomicType atomic_type_for(Element element) {
  constexpr std::array types{
      AtomicType::u16, AtomicType::u16, AtomicType::u32,  AtomicType::s32,
      AtomicType::u64, AtomicType::s64, AtomicType::f16,  AtomicType::f32_with_subnormals,
      AtomicType::f32, AtomicType::f64, AtomicType::bf16, AtomicType::f32_with_subnormals,
      AtomicType::f32};
  return types.at(static_cast<std::size_t>(element));
}

void round_to_tf32(simt::MemoryAccess& access) {
  for (unsigned index = 0; index < warp_size * access.lane_bytes / 4; ++index) {
    const auto bits = load<u32>(access.data.data(), index);
    const u32 rounded =
        std::isnan(std::bit_cast<float>(bits)) ? 0x7FFF'FFFF : bits + 0xFFF + (bits >> 13 & 1);
    store(access.data.data(), index, rounded & 0xFFFF'E000);
  }
}

u32 swizzled_for(const std::optional<TensorMap>& map, u32 offset) {
  return map ? swizzled(offset, 16U << map->swizzle) : offset;
}

}  // namespace
}  // namespace bulk

using bulk::Route;

void BulkQueue::clear() {
  for (std::list<Copy>& copies : by_warp_) copies.clear();
  forget_maps();
}

void BulkQueue::add(const Instruction& instruction, const Context& context, unsigned lane,
                    const BulkOrder& order) {
  const Lane thread{instruction, context, lane};
  if (bulk::writes_shared(order)) bulk::check_range(thread, order.mbarrier, 8, 8);
  if (order.address % (order.box ? 64 : bulk::piece_bytes) != 0 ||
      order.bytes % bulk::piece_bytes != 0) {
    thread.fail(FaultKind::misaligned_address,
                order.box ? "a tensor map must lie at a multiple of 64 bytes"
                          : "a bulk copy's addresses and size must be multiples of 16 bytes",
                order.address);
  }
  if (!order.box && order.route != Route::prefetch)
    bulk::check_range(thread, order.shared, order.bytes, bulk::piece_bytes);
  if (order.route == Route::to_peer)
    bulk::check_range(thread, static_cast<u32>(order.address), order.bytes, bulk::piece_bytes);
  const unsigned blocks = context.memory->team->cluster->size;
  if (order.multicast.value_or(0) >> blocks != 0)
    thread.fail(FaultKind::illegal_address,
                fmt::format("a multicast names a block beyond the cluster's {}", blocks));
  last_id_ = std::max(last_id_ + 1, 1U);
  by_warp_[context.warp].push_back({order, last_id_, &instruction, lane});
}

std::list<BulkQueue::Copy>::iterator BulkQueue::find(const Context& context, std::uint32_t id) {
  return std::ranges::find(by_warp_[context.warp], id, &Copy::id);
}

bool BulkQueue::look_up_map(Copy& copy, const Context& context) const {
  const u64 address = copy.order.address;
  const StateSpace space = space_of_address(address);
  if (space == StateSpace::global) {
    const auto known = std::ranges::find(maps_, address, &decltype(maps_)::value_type::first);
    if (known != maps_.end()) copy.map = known->second;
    return known != maps_.end();
  }
  const std::span<const std::byte> memory =
      space == StateSpace::param ? context.memory->parameters : context.memory->constants;
  const u64 offset = address - window_of(space);
  if ((space != StateSpace::param && space != StateSpace::constant) ||
      offset + sizeof(TensorMap) > memory.size()) {
    Lane{*copy.instruction, context, copy.lane}.fail(
        FaultKind::illegal_address,
        "a tensor map must lie in global or constant memory, or among the parameters", address);
  }
  copy.map = load<TensorMap>(&memory[offset]);
  return true;
}

void BulkQueue::plan(Copy& copy, const Context& context) {
  BulkOrder& order = copy.order;
  if (!copy.map || !order.box) {
    copy.parts = {.bytes = order.bytes};
    if (order.bytes > 0) copy.parts->inside = {{order.address, 0, order.bytes}};
    return;
  }
  const Lane lane{*copy.instruction, context, copy.lane};
  bulk::check_box(lane, order, *copy.map, *order.box);
  if (order.reduction && copy.map->element < bulk::Element::uint32)
    lane.fail(FaultKind::trap, "integers of under 32 bits cannot be reduced");
  if (order.reduction) order.reduction->type = bulk::atomic_type_for(copy.map->element);
  copy.parts = parts_of_box(*copy.map, *order.box, order.route == Route::store);
  if (order.route == Route::load) fill_outside(copy, context);
}

// What lies inside the tensor lands later.
void BulkQueue::fill_outside(const Copy& copy, const Context& context) {
  if (copy.parts->cut_rows.empty()) return;
  constexpr u16 nan = 0x7FF7;
  simt::MemoryAccess filling{.lane_bytes = bulk::piece_bytes};
  for (unsigned half = 0; half < warp_size * bulk::piece_bytes / 2; ++half)
    store<u16>(filling.data.data(), half, copy.map->fills_nan != 0 ? nan : 0);
  Offsets offsets{};
  unsigned lane = 0;
  for (const u32 row : copy.parts->cut_rows) {
    for (u32 at = 0; at < copy.map->row_bytes(); at += bulk::piece_bytes) {
      offsets[lane] =
          bulk::swizzled_for(copy.map, (copy.order.shared & simt::shared_offset_mask) + row + at);
      filling.lanes = simt::all_lanes >> (warp_size - ++lane);
      if (lane < warp_size) continue;
      write_shared(copy, context, offsets, filling);
      lane = filling.lanes = 0;
    }
  }
  if (lane > 0) write_shared(copy, context, offsets, filling);
}

void BulkQueue::take_pieces(Copy& copy, simt::MemoryAccess& access, Offsets& offsets) {
  const std::vector<BoxParts::Run>& runs = copy.parts->inside;
  const u32 start = copy.order.shared & simt::shared_offset_mask;
  for (unsigned lane = 0; lane < warp_size && copy.next_run < runs.size(); ++lane) {
    const BoxParts::Run& run = runs[copy.next_run];
    if (lane > 0 && run.piece != access.lane_bytes) break;
    access.lane_bytes = static_cast<u8>(run.piece);
    access.lanes |= lane_bits[lane];
    access.addresses[lane] = run.address + copy.taken;
    offsets[lane] = bulk::swizzled_for(copy.map, start + run.offset + copy.taken);
    if ((copy.taken += run.piece) < run.bytes) continue;
    copy.taken = 0;
    ++copy.next_run;
  }
  access.bulk.is_last = copy.is_issued = copy.next_run == runs.size();
}

void BulkQueue::begin_access(const Context& context, simt::MemoryAccess& access) {
  using simt::AccessKind;
  Copy& copy = *std::ranges::find(by_warp_[context.warp], false, &Copy::is_issued);
  const BulkOrder& order = copy.order;
  begin_plain_access(context, AccessKind::load, 0, bulk::piece_bytes).bypasses_l1 = true;
  access.instruction = copy.instruction->index;
  access.addresses.fill(0);
  access.bulk = {.copy = copy.id, .lane = static_cast<u8>(copy.lane)};
  ++copy.open_accesses;
  if (order.box && !copy.map && !look_up_map(copy, context)) {
    access.bulk.is_of_map = true;
    for (unsigned lane = 0; lane < sizeof(TensorMap) / bulk::piece_bytes; ++lane) {
      access.lanes |= lane_bits[lane];
      access.addresses[lane] = order.address + u64{lane} * bulk::piece_bytes;
    }
    return;
  }
  if (!copy.parts) plan(copy, context);
  Offsets offsets{};
  take_pieces(copy, access, offsets);
  if (order.route == Route::load) return store(access.fill_expected(), 0, offsets);
  if (order.route == Route::prefetch) {
    access.kind = AccessKind::prefetch;
    return;
  }

  for_each_bit(access.lanes, [&](unsigned lane) {
    std::memcpy(access.data_of(lane), &context.memory->shared[offsets[lane]], access.lane_bytes);
  });
  if (context.observer != nullptr)
    context.observer->on_untimed_access(
        {access.instruction, offsets, access.lanes, access.lane_bytes, false, false, copy.lane});
  access.kind = order.reduction ? AccessKind::reduction : AccessKind::store;
  if (order.reduction) {
    access.ordering = simt::Ordering::relaxed;
    access.atomic = *order.reduction;
    access.atomic.count = static_cast<u8>(access.lane_bytes / simt::bytes_of(access.atomic.type));
  }
  if (order.route != Route::to_peer) return;
  access.space = simt::Space::shared;
  if (simt::peer_of(static_cast<u32>(order.address))) access.peer_lanes = access.lanes;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    offsets[lane] = access.addresses[lane] & simt::shared_offset_mask;
  write_shared(copy, context, offsets, access);
}

void BulkQueue::write_shared(const Copy& copy, const Context& context, const Offsets& offsets,
                             simt::MemoryAccess& data) {
  const bool reduces = copy.order.reduction.has_value();
  bulk::for_each_receiver(copy.order, *context.memory->team, [&](const Team& block, u32 base) {
    for_each_bit(data.lanes, [&](unsigned lane) {
      std::byte* const place = &block.shared[offsets[lane]];
      if (reduces) {
        simt::apply(data.atomic, place, data.data_of(lane), nullptr);
      } else if (data.lane_bytes == bulk::piece_bytes) {
        std::memcpy(place, data.data_of(lane), bulk::piece_bytes);
      } else {
        std::memcpy(place, data.data_of(lane), data.lane_bytes);
      }
    });
    if (context.observer == nullptr) return;
    Offsets addresses = offsets;
    for (u32& address : addresses) address |= base;
    context.observer->on_untimed_access({copy.instruction->index, addresses, data.lanes,
                                         data.lane_bytes, reduces, true, copy.lane});
  });
}

void BulkQueue::finish_access(const Context& context, const simt::MemoryAccess& access) {
  Copy& copy = *find(context, access.bulk.copy);
  if (access.bulk.is_of_map) {
    if (maps_.size() == bulk::most_maps) maps_.erase(maps_.begin());
    copy.map = maps_.emplace_back(copy.order.address, load<TensorMap>(access.data.data())).second;
    return;
  }
  if (copy.map && copy.map->element >= bulk::Element::tf32) bulk::round_to_tf32(*context.access);
  write_shared(copy, context, load<Offsets>(access.expected.data()), *context.access);
}

void BulkQueue::end_access(const Context& context, std::uint32_t id, simt::TimeStamp time) {
  const auto copy = find(context, id);
  copy->done = std::max(copy->done, time);
  if (--copy->open_accesses > 0 || !copy->is_issued) return;
  if (bulk::writes_shared(copy->order)) {
    const u32 offset = copy->order.mbarrier & simt::shared_offset_mask;
    bulk::for_each_receiver(copy->order, *context.memory->team, [&](Team& block, u32 base) {
      if (context.observer != nullptr)
        context.observer->on_meeting({Meeting::mbarrier, base | offset}, lane_bits[copy->lane],
                                     true);
      complete_bytes(block, offset, copy->parts->bytes, copy->done);
    });
  }
  by_warp_[context.warp].erase(copy);
}

}  // namespace uvasim::ptx
