#pragma once

#include <type_traits>

#include "sim/ptx/instructions/lanewise.hpp"
#include "sim/ptx/instructions/vector_level.hpp"
#include "sim/ptx/operations/operation.hpp"

/// What the opcode table uses to choose a handler. `fast` ones are compiled for each VectorLevel,
/// and `rare` ones once.
namespace uvasim::ptx {

template <auto Body, class Signature = decltype(Body)>
struct AtEachLevel;

template <auto Body, class Result, class... Argument>
struct AtEachLevel<Body, Result (*)(Argument...)> {
  [[gnu::flatten]] static Result baseline(Argument... arguments) { return Body(arguments...); }
#if defined(__x86_64__)
  [[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]] static Result avx2(
      Argument... arguments) {
    return Body(arguments...);
  }
  [[gnu::flatten,
    gnu::target("avx512vl,avx512dq,avx512bw,avx512cd,fma,bmi,bmi2,popcnt")]] static Result
  avx512(Argument... arguments) {
    return Body(arguments...);
  }
#endif
};

template <auto Body>
decltype(Body) vectorised() {
#if defined(__x86_64__)
  if (vector_level() == VectorLevel::avx512) return AtEachLevel<Body>::avx512;
  if (vector_level() == VectorLevel::avx2) return AtEachLevel<Body>::avx2;
#endif
  return AtEachLevel<Body>::baseline;
}

/// The same for a shortcut, which is not worth compiling for the oldest x86-64.
template <auto Body>
decltype(Body) shortcut() {
#if defined(__x86_64__)
  if (vector_level() == VectorLevel::baseline) return nullptr;
  return vector_level() == VectorLevel::avx512 ? AtEachLevel<Body>::avx512
                                               : AtEachLevel<Body>::avx2;
#else
  return AtEachLevel<Body>::baseline;
#endif
}

template <Handler Body>
void in_each_warp(std::span<const Instruction> instructions, std::span<Context* const> warps) {
  for (const Instruction& given : instructions) {
    const Instruction instruction = given;  // which no store can change, so it is read only once
    for (Context* warp : warps) Body(instruction, *warp, simt::all_lanes);
  }
}

template <Handler Body>
Handlers fast_handler(const Operation& /*operation*/) {
  return {.run = vectorised<Body>(), .together = shortcut<in_each_warp<Body>>()};
}

template <Handler Body>
Handlers rare_handler(const Operation& /*operation*/) {
  return {Body};
}

/// For a function of one lane.
template <auto Function>
Handlers fast(const Operation& operation) {
  return fast_handler<Lanewise<Function>::run>(operation);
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
