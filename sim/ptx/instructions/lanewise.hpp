#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "sim/ptx/operations/instruction.hpp"

/// Turns a function of one lane's values into the Handler for a warp. Each loop here runs over
/// all 32 lanes without a branch, for the vectoriser, so the function must accept any values.
#if defined(__clang__)
#define UVASIM_INDEPENDENT_ROUNDS
#else
#define UVASIM_INDEPENDENT_ROUNDS _Pragma("GCC ivdep")
#endif

namespace uvasim::ptx {

// NOLINTBEGIN(readability-identifier-naming): the names that PTX gives them
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;
// NOLINTEND(readability-identifier-naming)
using simt::LaneMask;
using simt::PerLane;
using simt::warp_size;

template <class T>
inline constexpr unsigned bits_in = 8 * sizeof(T);

/// What holds a T in a register, and the same bits as an integer.
template <class T>
using Stored = std::conditional_t<sizeof(T) >= 4, T, u32>;
template <class T>
using Bits = std::conditional_t<sizeof(T) == 8, u64, u32>;

template <class T>
inline T load(const std::byte* bytes, std::size_t index = 0) {
  T value;
  std::memcpy(&value, bytes + index * sizeof(T), sizeof(T));
  return value;
}

template <class T>
inline void store(std::byte* bytes, std::size_t index, T value) {
  std::memcpy(bytes + index * sizeof(T), &value, sizeof(T));
}

alignas(64) inline constexpr PerLane<u32> lane_bits = [] {
  PerLane<u32> bits{};
  for (unsigned lane = 0; lane < warp_size; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

template <class Word>
inline Word ones_if(bool condition) {
  return condition ? static_cast<Word>(~Word{0}) : Word{0};
}

/// All ones if `lanes` has `lane`.
template <class Word>
inline Word spread(LaneMask lanes, unsigned lane) {
  // Widening a signed word is what even the oldest vector units can do.
  return static_cast<Word>(ones_if<s32>((lanes & lane_bits[lane]) != 0));
}

template <class Word>
inline Word blend(Word mask, Word where_set, Word elsewhere) {
  return static_cast<Word>((where_set & mask) | (elsewhere & ~mask));
}

inline LaneMask read_predicate(const Context& context, Location at) {
  return load<LaneMask>(context.address_of(at)) ^ ones_if<LaneMask>(at.negated);
}

inline void write_predicate(const Context& context, Location at, LaneMask lanes, LaneMask value) {
  std::byte* const mask = context.address_of(at);
  store(mask, 0, blend(lanes, value, load<LaneMask>(mask)));
}

/// Those of `lanes` that the instruction's guard lets through.
inline LaneMask guarded_lanes(const Instruction& instruction, const Context& context,
                              LaneMask lanes) {
  return instruction.guarded ? lanes & read_predicate(context, instruction.guard) : lanes;
}

inline unsigned first_lane(LaneMask lanes) {
  return static_cast<unsigned>(std::countr_zero(lanes));
}

/// For the rare instructions that learn their operands' widths as they run.
inline u64 read_lane(const Context& context, Location at, unsigned lane) {
  if (at.width == Width::predicate) return read_predicate(context, at) >> lane & 1;
  const std::byte* const bytes = context.address_of(at);
  return at.width == Width::word ? load<u32>(bytes, lane) : load<u64>(bytes, lane);
}

inline void write_lane(const Context& context, Location at, unsigned lane, u64 value) {
  switch (at.width) {
    case Width::predicate:
      return write_predicate(context, at, lane_bits[lane], ones_if<LaneMask>(value != 0));
    case Width::word: return store(context.address_of(at), lane, static_cast<u32>(value));
    case Width::double_word: return store(context.address_of(at), lane, value);
  }
}

/// One lane's part in a rare instruction.
struct Lane {
  const Instruction& instruction;
  const Context& context;
  unsigned index;

  u64 source(std::size_t place) const {
    const OperandLists* const lists = instruction.lists;
    return read_lane(context, lists ? lists->sources[place] : instruction.sources[place], index);
  }
  void give(u64 value, std::size_t place = 0) const {
    const OperandLists* const lists = instruction.lists;
    write_lane(context, lists ? lists->results[place] : instruction.results[place], index, value);
  }
  [[noreturn]] void fail(FaultKind kind, std::string why, std::optional<u64> address = {}) const {
    throw WarpFault{kind, instruction.index, index, std::move(why), address};
  }
};

template <void (*Act)(const Lane&)>
void in_each_lane(const Instruction& instruction, Context& context, LaneMask lanes) {
  for_each_bit(lanes, [&](unsigned lane) { Act({instruction, context, lane}); });
}

/// An operand's value in each lane.
template <class T>
class Lanes {
 public:
  Lanes(const Context& context, Location at) : bytes_(context.address_of(at)) {}
  T operator[](unsigned lane) const { return static_cast<T>(load<Stored<T>>(bytes_, lane)); }

 private:
  const std::byte* bytes_;
};

template <>
class Lanes<bool> {
 public:
  Lanes(const Context& context, Location at) : mask_(read_predicate(context, at)) {}
  bool operator[](unsigned lane) const { return (mask_ & lane_bits[lane]) != 0; }

 private:
  LaneMask mask_;
};

/// The lanes that hold the same value as `model`.
template <class T>
inline LaneMask lanes_like(const Lanes<T>& values, unsigned model) {
  const T wanted = values[model];
  LaneMask equal = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    equal |= lane_bits[lane] & ones_if<u32>(values[lane] == wanted);
  }
  return equal;
}

/// Sets the register `at` to `value_of(lane)` in `lanes`. It may be one that the values come from.
template <class ValueOf>
inline void write_lanes(const Context& context, Location at, LaneMask lanes, ValueOf value_of) {
  using T = decltype(value_of(0U));
  using Word = Bits<T>;
  if constexpr (std::is_same_v<T, bool>) {
    LaneMask mask = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      mask |= lane_bits[lane] & ones_if<LaneMask>(value_of(lane));
    }
    write_predicate(context, at, lanes, mask);
  } else {
    alignas(64) PerLane<Word> values;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      values[lane] = std::bit_cast<Word>(static_cast<Stored<T>>(value_of(lane)));
    }
    std::byte* const bytes = context.address_of(at);
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      store(bytes, lane, blend(spread<Word>(lanes, lane), values[lane], load<Word>(bytes, lane)));
    }
  }
}

/// The same, and quicker, where each lane's value comes from no other lane of a register.
template <class ValueOf>
inline void write_own_lanes(const Context& context, Location at, LaneMask lanes, ValueOf value_of) {
  using T = decltype(value_of(0U));
  if constexpr (std::is_same_v<T, bool>) {
    write_lanes(context, at, lanes, value_of);
  } else {
    std::byte* const bytes = context.address_of(at);
    const auto bits_of_lane = [&](unsigned lane) {
      return std::bit_cast<Bits<T>>(static_cast<Stored<T>>(value_of(lane)));
    };
    if (lanes == simt::all_lanes) {
      UVASIM_INDEPENDENT_ROUNDS
      for (unsigned lane = 0; lane < warp_size; ++lane) store(bytes, lane, bits_of_lane(lane));
      return;
    }
    UVASIM_INDEPENDENT_ROUNDS
    for (unsigned lane = 0; lane < warp_size; ++lane)
      store(bytes, lane,
            blend(spread<Bits<T>>(lanes, lane), bits_of_lane(lane), load<Bits<T>>(bytes, lane)));
  }
}

/// Calls `use` with the instruction's sources, as lanes of these types.
template <class... Source, class Use, std::size_t... Index>
inline void with_sources(const Instruction& instruction, const Context& context, Use use,
                         std::index_sequence<Index...> /*indices*/) {
  use(Lanes<Source>(context, instruction.sources[Index])...);
}

/// A function's parameters are the instruction's sources in order, and a bool is a predicate.
/// Before them may come one class that is made from the instruction's Mode.
template <auto Function, class Signature = decltype(Function)>
struct Lanewise;

template <auto Function, class Result, class... Source>
struct Lanewise<Function, Result (*)(Source...)> {
  static void run(const Instruction& instruction, Context& context, LaneMask lanes) {
    const auto apply = [&](Lanes<Source>... sources) {
      write_own_lanes(context, instruction.results[0], lanes,
                      [&](unsigned lane) { return Function(sources[lane]...); });
    };
    with_sources<Source...>(instruction, context, apply, std::index_sequence_for<Source...>());
  }
};

template <auto Function, class Result, class Options, class... Source>
struct Lanewise<Function, Result (*)(const Options&, Source...)> {
  static void run(const Instruction& instruction, Context& context, LaneMask lanes) {
    const Options options(instruction.mode);
    const auto apply = [&](Lanes<Source>... sources) {
      write_own_lanes(context, instruction.results[0], lanes,
                      [&](unsigned lane) { return Function(options, sources[lane]...); });
    };
    with_sources<Source...>(instruction, context, apply, std::index_sequence_for<Source...>());
  }
};

}  // namespace uvasim::ptx
