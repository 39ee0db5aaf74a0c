#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>

#include "models/hardware/common/address_pattern.hpp"
#include "models/hardware/common/wait_clock.hpp"
#include "models/hardware/device/copy_sampler.hpp"
#include "models/hardware/device/dma_port.hpp"
#include "models/hardware/device/streaming_stage.hpp"
#include "models/hardware/device/translation_uses.hpp"
#include "models/hardware/memory/extent.hpp"
#include "models/hardware/translation/page_table.hpp"
#include "sim/transport/synchronization.hpp"

namespace uvasim {

/// Transfers of one size straight to the bus.
struct TrafficJob {
  struct Transfer {
    VirtualAddress address;
    std::uint64_t size = 0;
    bool is_write = false;
  };

  struct Target {
    Extent extent;
    const PageTable* table = nullptr;  // if the address is still to be translated
  };

  /// Where the bytes from an address on lie, as far as they are adjacent. May throw a MachineFault.
  std::function<Target(VirtualAddress)> locate;
  VirtualAddress start;
  AddressPattern offsets;
  bool chases = false;  // each transfer starts with the address of the next, instead
  bool ends_at_start = false;
  std::uint64_t count = 0;
  std::uint64_t size = 0;
  std::uint32_t outstanding = 1;
  bool is_write = false;
  std::uint8_t value = 0;
  Time interval{};  // least time between the starts of two transfers
  Time next_start{};
  Time delay{};                           // for which it has waited for its engine
  std::function<void(Time)> on_transfer;  // gets how long each took; may be empty
  /// If set, gives each transfer in turn, and `size` is the largest.
  std::function<Transfer()> listed;
};

/// The MMU of a device whose engines work on virtual addresses.
class EngineMmu {
 public:
  virtual ~EngineMmu() = default;

  /// Throws a MachineFault if the address is not mapped.
  virtual Task<PhysicalAddress> translate(const PageTable& table, VirtualAddress address,
                                          bool is_write) = 0;
  /// For an access that is not timed. Nothing if it would fault.
  virtual std::optional<Translation> translate_at_once(const PageTable& table,
                                                       VirtualAddress address, bool is_write) = 0;
  virtual TranslationUses& uses() = 0;
};

/// Does one job at a time. Each piece of its buffer reads and then writes one piece of the data
/// after another. A job that fails throws a MachineFault with no device.
class DmaEngine : public sc_core::sc_module {
 public:
  struct Parts {
    MemorySystem& memory;
    BusInterface& bus;
    DirectPort& direct;
    RecentUses& recent;
    EngineMmu* mmu = nullptr;
    std::uint64_t buffer_bytes = 0;
    Time start_latency{};
    EngineTiming timing;
  };

  DmaEngine(const sc_core::sc_module_name& name, const Context& device, const Parts& parts,
            bool is_for_paging = false);

  Task<> run(CopyJob job);
  Task<> run(TrafficJob job);

 private:
  /// How a job keeps the engine's workers busy.
  struct Turn {
    std::uint64_t workers = 0;
    Flow flow = Flow::within;
    bool is_start = true;         // of its job
    WaitClock* window = nullptr;  // runs while there is work that waits for a worker
  };

  void add_holdups();
  Flow flow_of(const CopyJob& job) const;
  /// For as long as the result lives, the engine is the caller's.
  Task<ScopeGuard> take_turn();
  ScopeGuard announce(Flow flow) const;
  Task<> time_copy(CopyJob& job, Flow flow, bool is_first);
  Task<> work_on(Turn turn, std::function<Task<>()> work);
  void note_all_started();
  Task<> stop_others_on_fault(Task<> worker);
  Task<> copy_pieces(CopyJob& job);
  Task<> move(const PageTable* table, bool is_write, std::uint64_t address,
              std::span<std::byte> data);
  Task<> make_transfers(TrafficJob& job, std::span<std::byte> data);
  Task<> transfer(const TrafficJob& job, TrafficJob::Transfer what, std::span<std::byte> data);

  Context context_;
  EventQueue& events_;
  Parts parts_;
  Users& node_users_;
  bool is_for_paging_;
  DmaPort port_;
  std::uint64_t piece_bytes_;
  Semaphore turn_;
  bool is_stopping_ = false;  // after a fault, or because the rest is not to be timed
  Counter moved_bytes_ = 0;

  bool has_worked_ = false;
  Turn current_;
  std::uint64_t translating_workers_ = 0;
  Users users_;
  Time starting_{};
  Time pacing_{};
  WaitClock working_;
  WaitClock buffer_full_;
  WaitClock all_outstanding_;
  ShareClock missing_;
  std::optional<CopySampler> sampler_;
};

}  // namespace uvasim
