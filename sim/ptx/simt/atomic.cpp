#include "sim/ptx/simt/atomic.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#include "sim/ptx/simt/half.hpp"
#include "sim/ptx/simt/new_nan.hpp"

namespace uvasim::simt {
namespace {

template <class T>
T load(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
T updated(AtomicOp op, T old, T operand, const std::byte* expected) {
  using Unsigned = std::make_unsigned_t<T>;
  switch (op) {
    case AtomicOp::add:
      return static_cast<T>(static_cast<Unsigned>(old) + static_cast<Unsigned>(operand));
    case AtomicOp::min: return std::min(old, operand);
    case AtomicOp::max: return std::max(old, operand);
    case AtomicOp::increment: return old >= operand ? 0 : old + 1;
    case AtomicOp::decrement: return old == 0 || old > operand ? operand : old - 1;
    case AtomicOp::bit_and: return old & operand;
    case AtomicOp::bit_or: return old | operand;
    case AtomicOp::bit_xor: return old ^ operand;
    case AtomicOp::exchange: return operand;
    case AtomicOp::compare_and_swap: return old == load<T>(expected) ? operand : old;
  }
  return old;
}

float without_subnormals(float value) {
  return std::abs(value) < std::numeric_limits<float>::min() ? std::copysign(0.0F, value) : value;
}

float exact_sum(float a, float b) {
  return std::isnan(a + b) ? std::bit_cast<float>(0x7FFF'FFFF) : a + b;
}

/// The adders beside the L2 cache flush single-precision subnormals.
float sum(float a, float b) {
  return without_subnormals(exact_sum(without_subnormals(a), without_subnormals(b)));
}
double sum(double a, double b) { return with_chips_nan(a + b, a, b); }

template <class T, class Update>
void update_each(unsigned count, std::byte* memory, std::byte* operand, Update update) {
  for (; count > 0; --count, memory += sizeof(T), operand += sizeof(T)) {
    const T old = load<T>(memory);
    const T result = update(old, load<T>(operand));
    std::memcpy(memory, &result, sizeof result);
    std::memcpy(operand, &old, sizeof old);
  }
}

template <class T>
void apply_as(Atomic atomic, std::byte* memory, std::byte* operand, const std::byte* expected) {
  update_each<T>(atomic.count, memory, operand, [&](T old, T given) {
    if constexpr (std::is_floating_point_v<T>) {
      return atomic.op == AtomicOp::add ? sum(old, given) : given;
    } else if constexpr (std::is_integral_v<T>) {
      return updated(atomic.op, old, given, expected);
    } else {
      return atomic.op == AtomicOp::exchange || old == load<T>(expected) ? given : old;
    }
  });
}

template <class Format>
void apply_to_halves(Atomic atomic, std::byte* memory, std::byte* operand) {
  update_each<std::uint16_t>(atomic.count, memory, operand, [&](std::uint16_t a, std::uint16_t b) {
    return static_cast<std::uint16_t>(
        atomic.op == AtomicOp::add ? Format::multiply_add(Format::decode(a), 1, Format::decode(b))
                                   : Format::extreme(a, b, atomic.op == AtomicOp::max));
  });
}

template <class Word>
void apply_until_undisturbed(Atomic atomic, std::byte* memory, std::byte* operand,
                             const std::byte* expected) {
  for (Word before = load<Word>(memory);;) {
    Word after = before;
    Word given = load<Word>(operand);
    apply(atomic, reinterpret_cast<std::byte*>(&after), reinterpret_cast<std::byte*>(&given),
          expected);
    // libatomic's 16-byte swap may take a lock, which other processes do not.
    const Word found = __sync_val_compare_and_swap(reinterpret_cast<Word*>(memory), before, after);
    if (found == before) {
      std::memcpy(operand, &before, sizeof before);
      return;
    }
    before = found;
  }
}

}  // namespace

void apply(Atomic atomic, std::byte* memory, std::byte* operand, const std::byte* expected) {
  using Pair = std::array<std::uint64_t, 2>;
  switch (atomic.type) {
    case AtomicType::u16: return apply_as<std::uint16_t>(atomic, memory, operand, expected);
    case AtomicType::u32: return apply_as<std::uint32_t>(atomic, memory, operand, expected);
    case AtomicType::s32: return apply_as<std::int32_t>(atomic, memory, operand, expected);
    case AtomicType::u64: return apply_as<std::uint64_t>(atomic, memory, operand, expected);
    case AtomicType::s64: return apply_as<std::int64_t>(atomic, memory, operand, expected);
    case AtomicType::f32: return apply_as<float>(atomic, memory, operand, expected);
    case AtomicType::f64: return apply_as<double>(atomic, memory, operand, expected);
    case AtomicType::f16: return apply_to_halves<Half>(atomic, memory, operand);
    case AtomicType::bf16: return apply_to_halves<BrainFloat>(atomic, memory, operand);
    case AtomicType::f32_with_subnormals:
      return update_each<float>(atomic.count, memory, operand, exact_sum);
    case AtomicType::b128: return apply_as<Pair>(atomic, memory, operand, expected);
  }
}

void apply_indivisibly(Atomic atomic, std::byte* memory, std::byte* operand,
                       const std::byte* expected) {
  switch (bytes_of(atomic.type) * atomic.count) {
    case 2: return apply_until_undisturbed<std::uint16_t>(atomic, memory, operand, expected);
    case 4: return apply_until_undisturbed<std::uint32_t>(atomic, memory, operand, expected);
    case 8: return apply_until_undisturbed<std::uint64_t>(atomic, memory, operand, expected);
    default: return apply_until_undisturbed<__uint128_t>(atomic, memory, operand, expected);
  }
}

}  // namespace uvasim::simt
