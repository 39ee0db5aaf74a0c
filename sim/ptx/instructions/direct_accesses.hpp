#pragma once

#include "sim/ptx/instructions/memory_shapes.hpp"
#include "sim/ptx/simt/direct_memory.hpp"

namespace uvasim::ptx::memory {

/// The DirectHandlers of a Shape. Whatever is out of the ordinary is left to the general way.
template <class Element, unsigned Count>
struct DirectAccesses {
  using Data = Shape<Element, Count>;
  static constexpr unsigned bytes = Data::bytes;
  using Packed = std::array<std::byte, std::size_t{bytes} * warp_size>;

  static bool load(const Instruction& instruction, Context& context, LaneMask lanes,
                   simt::DirectMemory& memory) {
    const Place place(instruction, context, lanes);
    const std::byte* data =
        place.is_span && !instruction.mode.bypasses_l1
            ? memory.read_span(place.start, bytes * warp_size, place.first, place.end)
            : nullptr;
    alignas(64) Packed packed;
    if (data == nullptr) {
      if (lanes != simt::all_lanes) packed = {};
      simt::DirectMemory::Addresses addresses;
      if (!find_addresses(instruction, context, lanes, addresses) ||
          !memory.load<bytes>(addresses, lanes, packed.data(), !instruction.mode.bypasses_l1))
        return false;
      data = packed.data();
    }
    Data::unpack_from(data, instruction, context, lanes);
    return true;
  }

  static bool store(const Instruction& instruction, Context& context, LaneMask lanes,
                    simt::DirectMemory& memory) {
    const Place place(instruction, context, lanes);
    alignas(64) Packed packed;
    Data::pack_into(packed.data(), instruction, context, simt::all_lanes);
    if (place.is_span && (lanes == simt::all_lanes
                              ? memory.write_span(place.start, packed.data(), bytes * warp_size)
                              : memory.write_span(place.start + place.first, &packed[place.first],
                                                  place.end - place.first)))
      return true;
    simt::DirectMemory::Addresses addresses;
    return find_addresses(instruction, context, lanes, addresses) &&
           memory.store<bytes>(addresses, lanes, packed.data());
  }

 private:
  /// In most accesses adjacent lanes use adjacent bytes, from `first` to before `end` of a span.
  struct Place {
    Place(const Instruction& instruction, const Context& context, LaneMask lanes)
        : first(first_lane(lanes) * bytes),
          end(static_cast<unsigned>(std::bit_width(lanes)) * bytes) {
      const Lanes<u64> base(context, instruction.sources[0]);
      const u64 origin = base[first_lane(lanes)] - first;
      u64 astray = 0;
      if (lanes == simt::all_lanes) {
        for (unsigned lane = 0; lane < warp_size; ++lane)
          astray |= base[lane] ^ (origin + u64{lane} * bytes);
      } else {
        for (unsigned lane = 0; lane < warp_size; ++lane)
          astray |= (base[lane] ^ (origin + u64{lane} * bytes)) & spread<u64>(lanes, lane);
        astray |= lanes & (lanes + (lanes & (0 - lanes)));
      }
      start = origin + instruction.offset;
      is_span = (astray | start % bytes) == 0;
    }

    unsigned first;
    unsigned end;
    u64 start;
    bool is_span;
  };

  /// False if one is misaligned.
  static bool find_addresses(const Instruction& instruction, const Context& context, LaneMask lanes,
                             simt::DirectMemory::Addresses& addresses) {
    compute_addresses(instruction, context, lanes, addresses);
    u64 bits = 0;
    for (const u64 address : addresses) bits |= address;
    return bits % bytes == 0;
  }
};

}  // namespace uvasim::ptx::memory
