#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "sim/base/fault.hpp"
#include "sim/ptx/shared_observer.hpp"
#include "sim/ptx/simt/memory_access.hpp"
#include "sim/ptx/simt/signal.hpp"

namespace uvasim::ptx {

/// Where an operand lives. Constants are spread over 32 lanes once, so that an instruction reads
/// them just as it reads registers, and every warp shares them.
enum class Bank : std::uint8_t {
  frame,   // the registers of the running function
  launch,  // immediates, parameters and dimensions
  block,   // the block's index
  warp,    // thread indices, which depend only on the warp's place in its block
};

enum class Width : std::uint8_t {
  predicate,    // one lane mask
  word,         // 32 lanes of 32 bits; narrower values leave the upper bits unspecified
  double_word,  // 32 lanes of 64 bits
};

struct Location {
  std::uint32_t offset = 0;
  Bank bank = Bank::frame;
  Width width = Width::word;
  bool negated = false;  // of a predicate
};

/// The unit in which banks are allocated.
struct alignas(64) Slot {
  std::array<std::byte, std::size_t{4} * simt::warp_size> bytes;
};

class DeviceServices;
struct Printouts;
struct Team;

/// The memories that a block's warps have in common.
struct BlockMemory {
  std::span<std::byte> shared;
  std::span<std::byte> constants;
  std::span<std::byte> parameters;
  DeviceServices* services = nullptr;

  mutable std::shared_ptr<Printouts> printouts;  // what threads are in the middle of printing
  Team* team = nullptr;                          // only if the kernel has signals or clusters
};

/// All that an instruction can reach.
struct Context {
  std::array<std::byte*, 4> banks{};
  const BlockMemory* memory = nullptr;
  SharedObserver* observer = nullptr;
  simt::MemoryAccess* access = nullptr;  // while an event instruction begins or finishes
  std::byte* local = nullptr;
  std::uint32_t local_bytes = 0;  // of each lane's stack, up to the end of the running function's
  unsigned warp = 0;              // in its block
  const simt::Moment* moment = nullptr;  // these two while a signal is carried out
  simt::Signal* signal = nullptr;

  std::byte* address_of(Location at) const {
    return banks[static_cast<std::size_t>(at.bank)] + at.offset;
  }

  /// The lanes' stacks are interleaved in pieces that no access straddles, so they grow in place.
  static constexpr std::size_t local_piece = 16;
  std::byte* local_at(unsigned lane, std::size_t offset) const {
    return local + (offset / local_piece * simt::warp_size + lane) * local_piece +
           offset % local_piece;
  }
};

/// Why a warp cannot go on. An instruction throws it, and the Warp catches it.
struct WarpFault {
  FaultKind kind = FaultKind::trap;
  std::uint32_t instruction = 0;
  unsigned lane = 0;
  std::string message;
  std::optional<std::uint64_t> address;
};

}  // namespace uvasim::ptx
