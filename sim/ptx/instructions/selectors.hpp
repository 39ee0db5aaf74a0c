#pragma once

#include <type_traits>

#include "sim/ptx/instructions/lanewise.hpp"
#include "sim/ptx/instructions/vector_level.hpp"
#include "sim/ptx/operations/operation.hpp"

/// What the opcode table uses to choose a handler. `fast` ones are compiled for each VectorLevel,
/// and `rare` ones once.
namespace uvasim::ptx {

template <Handler Body>
[[gnu::flatten]] void with_baseline(const Instruction& instruction, Context& context,
                                    LaneMask lanes) {
  Body(instruction, context, lanes);
}

#if defined(__x86_64__)
template <Handler Body>
[[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]] void with_avx2(
    const Instruction& instruction, Context& context, LaneMask lanes) {
  Body(instruction, context, lanes);
}

template <Handler Body>
[[gnu::flatten, gnu::target("avx512vl,avx512dq,avx512bw,avx512cd,fma,bmi,bmi2,popcnt")]] void
with_avx512(const Instruction& instruction, Context& context, LaneMask lanes) {
  Body(instruction, context, lanes);
}
#endif

template <Handler Body>
Handler vectorised() {
#if defined(__x86_64__)
  if (vector_level() == VectorLevel::avx512) return with_avx512<Body>;
  if (vector_level() == VectorLevel::avx2) return with_avx2<Body>;
#endif
  return with_baseline<Body>;
}

template <Handler Body>
Handlers fast_handler(const Operation& /*operation*/) {
  return {vectorised<Body>()};
}
template <Handler Body>
Handlers rare_handler(const Operation& /*operation*/) {
  return {Body};
}

/// For a function of one lane.
template <auto Function>
Handlers fast(const Operation& /*operation*/) {
  return {vectorised<Lanewise<Function>::run>()};
}
template <auto Function>
Handlers rare(const Operation& /*operation*/) {
  return {Lanewise<Function>::run};
}

template <class... T>
struct Types {};
using Words = Types<u32, u64>;  // where neither the sign nor the upper bits matter
using Integers = Types<s16, u16, s32, u32, s64, u64>;
using WideIntegers = Types<s32, u32, s64, u64>;
using Floats = Types<float, double>;

/// Calls `select(T())` for the first T that can stand for `type`.
template <class T, class... Rest, class Select>
Handlers for_type(Types<T, Rest...> /*candidates*/, Type type, Select select) {
  if constexpr (sizeof...(Rest) > 0) {
    const bool wrong_sign = std::is_integral_v<T> && std::is_signed_v<T> && !is_signed(type);
    if (sizeof(T) < bytes_of(type) || wrong_sign) return for_type(Types<Rest...>(), type, select);
  }
  return select(T());
}

/// For a class whose `of<T>` is the function, where T is the instruction's type.
template <class Meaning, class Candidates>
Handlers rare_typed(const Operation& operation) {
  return for_type(Candidates(), operation.mode.type,
                  [&]<class T>(T) { return rare<&Meaning::template of<T>>(operation); });
}
template <class Meaning, class Candidates>
Handlers fast_typed(const Operation& operation) {
  return for_type(Candidates(), operation.mode.type, [&]<class T>(T) {
    if constexpr (sizeof(T) < 4) {
      return rare<&Meaning::template of<T>>(operation);
    } else {
      return fast<&Meaning::template of<T>>(operation);
    }
  });
}

}  // namespace uvasim::ptx
