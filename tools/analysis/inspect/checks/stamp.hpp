#pragma once

#include <cstdint>

#include "sim/ptx/simt/memory_access.hpp"

namespace uvasim::inspect {

/// A block of one launch, a copy or a host thread, numbered from 1 through the whole run.
using Group = std::uint32_t;

enum class Use : std::uint8_t { read, write, atomic };

/// With whom an access may be concurrent, if that is as strong: no one, or all in its scope.
enum class Strength : std::uint8_t { weak, block, gpu, system };

constexpr Strength strength_of(simt::Ordering ordering, simt::Scope scope) {
  return ordering == simt::Ordering::weak ? Strength::weak
                                          : static_cast<Strength>(static_cast<int>(scope) + 1);
}

/// Who accessed some bytes, when and how.
struct Stamp {
  static constexpr std::uint32_t last_instruction = (1U << 18) - 1;

  Group group = 0;         // zero for no access
  std::uint32_t time = 0;  // by the group's own clock
  std::uint32_t instruction : 18 = 0;
  std::uint32_t thread : 10 = 0;  // in its block
  Use use : 2;
  Strength strength : 2;

  bool writes() const { return use != Use::read; }
  unsigned warp() const { return thread / simt::warp_size; }
};
static_assert(sizeof(Stamp) == 12);

/// The parties that a Knowledge tells of. A chain is a host thread, or commands that are ordered.
namespace party {

constexpr std::uint64_t chain(std::uint32_t index) { return index; }
constexpr std::uint64_t thread(Group group, unsigned index) {
  return std::uint64_t{group} << 32 | index;
}
constexpr std::uint64_t warp(Group group, unsigned index) { return thread(group, 1024 + index); }
constexpr std::uint64_t block(Group group) { return thread(group, 2048); }

}  // namespace party

}  // namespace uvasim::inspect
