#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "sim/ptx/instructions/lanewise.hpp"
#include "sim/ptx/instructions/own_memory.hpp"

/// The vectorised parts of loads and stores.
namespace uvasim::ptx::memory {

/// Zero in the lanes that take no part.
template <class Word>
inline void compute_addresses(const Instruction& instruction, const Context& context,
                              LaneMask lanes, PerLane<Word>& addresses) {
  const auto offset = static_cast<Word>(instruction.offset);
  const auto add_to = [&](auto base) {
    alignas(64) PerLane<Word> sums;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      sums[lane] = static_cast<Word>(base[lane]) + offset;
    }
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      addresses[lane] = sums[lane] & spread<Word>(lanes, lane);
    }
  };
  const Location base = instruction.sources[0];
  base.width == Width::word ? add_to(Lanes<u32>(context, base)) : add_to(Lanes<u64>(context, base));
}

/// Throws for the first lane that is misaligned or beyond `size`, if there is one.
template <class Word>
[[gnu::noinline]] void find_fault(const Instruction& instruction, LaneMask lanes,
                                  const PerLane<Word>& addresses, u64 size) {
  const unsigned bytes = instruction.mode.lane_bytes();
  for_each_bit(lanes, [&](unsigned lane) {
    const u64 address = addresses[lane];
    if (address % bytes == 0 && size >= bytes && address <= size - bytes) return;
    fail_access(instruction, lane, instruction.mode.space, address, size);
  });
}

/// A checked access to shared or constant memory. In most, each half of the warp touches one
/// place or consecutive ones, and so needs no gather: tiles are often 16 threads wide.
template <unsigned Bytes>
struct Footprint {
  static constexpr unsigned half = warp_size / 2;

  Footprint(const Instruction& instruction, const Context& context, LaneMask lanes) {
    const bool shared = instruction.mode.space == StateSpace::shared;
    memory = shared ? context.memory->shared : context.memory->constants;
    compute_addresses(instruction, context, lanes, offsets);

    enum Finding : u32 { faulty = 1, varied = 2, scattered = 4 };
    const auto limit = static_cast<u32>(memory.size() / Bytes * Bytes);
    const u32 low = offsets[0];
    const u32 high = offsets[half];
    u32 findings = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const u32 step = offsets[lane] - (lane < half ? low : high);
      findings |= spread<u32>(lanes, lane) &
                  ((ones_if<u32>(offsets[lane] % Bytes != 0 || offsets[lane] >= limit) & faulty) |
                   (ones_if<u32>(step != 0) & varied) |
                   (ones_if<u32>(step != lane % half * Bytes) & scattered));
    }
    if ((findings & faulty) != 0) find_fault(instruction, lanes, offsets, memory.size());
    uniform = (findings & varied) == 0;
    consecutive = (findings & scattered) == 0 && std::max(low, high) + half * Bytes <= limit;

    if (shared && context.observer != nullptr) {
      context.observer->on_shared_access(
          {instruction.index, offsets, lanes, Bytes, false, instruction.effect == Effect::store});
    }
  }

  std::byte* at(unsigned lane) const { return memory.data() + offsets[lane]; }

  alignas(64) PerLane<u32> offsets;
  std::span<std::byte> memory;
  bool uniform;
  bool consecutive;
};

/// How the data of an access lies in registers: `Count` elements, each in a register of its size.
template <class Element, unsigned Count>
struct Shape {
  static constexpr unsigned bytes = Count * sizeof(Element);
  static constexpr unsigned half = Footprint<bytes>::half;

  static void pack(const Instruction& instruction, Context& context, LaneMask lanes) {
    pack_into(context.access->data.data(), instruction, context, lanes);
  }

  static void pack_into(std::byte* packed, const Instruction& instruction, const Context& context,
                        LaneMask lanes) {
    alignas(64) std::array<PerLane<Element>, Count> parts;
    for (unsigned part = 0; part < Count; ++part) {
      const Lanes<Element> values(context, instruction.sources[1 + part]);
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        parts[part][lane] = values[lane] & spread<Element>(lanes, lane);
      }
    }
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      for (unsigned part = 0; part < Count; ++part)
        store(packed, lane * Count + part, parts[part][lane]);
    }
  }

  static void unpack(const Instruction& instruction, Context& context, LaneMask lanes) {
    unpack_from(context.access->data.data(), instruction, context, lanes);
  }

  static void unpack_from(const std::byte* packed, const Instruction& instruction,
                          const Context& context, LaneMask lanes) {
    if (Count == 1) {
      return write_own_lanes(context, instruction.results[0], lanes,
                             [=](unsigned lane) { return load<Element>(packed, lane); });
    }
    alignas(64) std::array<PerLane<Element>, Count> parts;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      for (unsigned part = 0; part < Count; ++part) {
        parts[part][lane] = load<Element>(packed, lane * Count + part);
      }
    }
    for (unsigned part = 0; part < Count; ++part) {
      write_own_lanes(context, instruction.results[part], lanes,
                      [&](unsigned lane) { return parts[part][lane]; });
    }
  }

  static void load_at_once(const Instruction& instruction, Context& context, LaneMask lanes) {
    const Footprint<bytes> place(instruction, context, lanes);
    if (place.uniform) {
      for (unsigned part = 0; part < Count; ++part) {
        const auto low = load<Element>(place.at(0), part);
        const auto high = load<Element>(place.at(half), part);
        write_own_lanes(context, instruction.results[part], lanes,
                        [=](unsigned lane) { return lane < half ? low : high; });
      }
    } else if (Count > 1) {
      alignas(64) std::array<std::byte, std::size_t{bytes} * warp_size> packed;
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        std::memcpy(&packed[std::size_t{lane} * bytes], place.at(lane), bytes);
      }
      unpack_from(packed.data(), instruction, context, lanes);
    } else if (place.consecutive) {
      using Word = Stored<Element>;
      std::byte* const result = context.address_of(instruction.results[0]);
      copy_half<Word, Element>(result, place.at(0), lanes);
      copy_half<Word, Element>(result + half * sizeof(Word), place.at(half), lanes >> half);
    } else {
      write_own_lanes(context, instruction.results[0], lanes,
                      [&](unsigned lane) { return load<Element>(place.at(lane)); });
    }
  }

  static void store_at_once(const Instruction& instruction, Context& context, LaneMask lanes) {
    const Footprint<bytes> place(instruction, context, lanes);
    if (Count == 1 && place.consecutive) {
      using Word = Stored<Element>;
      const std::byte* const source = context.address_of(instruction.sources[1]);
      copy_half<Element, Word>(place.at(0), source, lanes);
      return copy_half<Element, Word>(place.at(half), source + half * sizeof(Word), lanes >> half);
    }
    for (unsigned part = 0; part < Count; ++part) {
      const Lanes<Element> values(context, instruction.sources[1 + part]);
      for_each_bit(lanes, [&](unsigned lane) { store(place.at(lane), part, values[lane]); });
    }
  }

 private:
  template <class To, class From>
  static void copy_half(std::byte* __restrict to, const std::byte* __restrict from,
                        LaneMask lanes) {
    // What it overwrites is seldom in the host's cache, so it is not read without need.
    if (std::is_same_v<To, From> && (~lanes & 0xFFFF) == 0)
      return void(std::memcpy(to, from, half * sizeof(To)));
#pragma GCC unroll 1  // or it is unrolled before the vectoriser sees it
    for (unsigned lane = 0; lane < half; ++lane) {
      store(to, lane,
            blend(spread<To>(lanes, lane), static_cast<To>(load<From>(from, lane)),
                  load<To>(to, lane)));
    }
  }
};

}  // namespace uvasim::ptx::memory
