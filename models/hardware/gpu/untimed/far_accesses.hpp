#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "models/hardware/device/direct_port.hpp"
#include "models/hardware/gpu/memory/shared_parts.hpp"

namespace uvasim::gpu {

/// The untimed accesses that need more than a pointer: those that fault or ask the host for a page,
/// and atomics and strong accesses to other nodes. What they wait for takes its real time.
class FarAccesses {
 public:
  struct Outcome {
    struct Failure {
      unsigned lane = 0;
      FaultKind kind = FaultKind::illegal_address;
      std::string_view reason = "the GPU has no mapping for it";
    };
    std::optional<Failure> failure;
    std::uint64_t remote_sectors = 0;
  };
  using Done = std::function<void(const simt::MemoryAccess&, const Outcome&)>;

  /// For a module that is being built.
  FarAccesses(SharedParts& shared, DirectPort& port, BusInterface& bus)
      : shared_(shared), port_(port), bus_(shared.context.events(), bus) {}

  /// `done` may be called at once.
  void start(const PageTable& table, unsigned sm, const simt::MemoryAccess& access, Done done);
  /// For a page that the GPU's table lacks. `done` gets nothing after a fatal fault.
  void await_page(const GpuMmu::Miss& miss, Walker::Done done) {
    unraised_.emplace_back(miss, std::move(done));
  }
  /// Faults wait for this, since the work that led to them has to take its time first.
  void raise_faults();

 private:
  struct Open {
    simt::MemoryAccess access;
    LineAccesses lines;
    std::array<std::array<std::byte, line_bytes>, simt::warp_size> bytes;
    const PageTable* table = nullptr;
    std::uint32_t unfinished = 0;
    Outcome outcome;
    Done done;
  };
  using Index = Pool<Open>::Index;

  void carry(Index index, std::size_t line, std::optional<Translation> page);
  void carry_across(Index index, std::size_t line, PhysicalAddress address);
  void close(Index index);

  SharedParts& shared_;
  DirectPort& port_;
  BusClient bus_;
  Pool<Open> open_;
  // As in a timed run, an SM has one fault at a time for a page.
  std::map<std::tuple<std::uint64_t, unsigned, bool>, std::vector<std::pair<Index, std::size_t>>>
      faulting_;
  std::vector<std::pair<GpuMmu::Miss, Walker::Done>> unraised_;
};

}  // namespace uvasim::gpu
