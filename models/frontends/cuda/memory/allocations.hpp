#pragma once

#include <map>
#include <optional>
#include <vector>

#include "models/driver/host_thread.hpp"
#include "models/frontends/cuda/memory/advice_record.hpp"
#include "models/frontends/cuda/memory/host_view.hpp"
#include "models/frontends/cuda/refusal.hpp"

namespace uvasim::runtime {

using driver::DeviceId;
using driver::Side;

/// In the order of cudaMemoryType.
enum class MemoryType : std::uint8_t { unregistered, host, device, managed };

/// Memory as the program knows it. The design may have put a device's memory elsewhere.
struct Buffer {
  MemoryType type = MemoryType::device;
  DeviceId device = 0;  // the current one when it was made
  unsigned flags = 0;
  bool is_the_runtimes = false;  // an array or a module's variables, which cudaFree refuses
  driver::AllocationPtr allocation;
  std::shared_ptr<ManagedAdvice> advice = std::make_shared<ManagedAdvice>();

  bool is_placed_by_design() const { return type == MemoryType::device && !allocation->owner(); }
};

/// A program's buffers and registered ranges.
class Allocations {
 public:
  /// What an address is in.
  struct Found {
    Buffer buffer;
    driver::Place place;
  };

  Allocations(driver::Driver& driver, RemoteProcess& process, Result& result);

  HostView& view() { return view_; }

  /// `side` says whose address it is, where spaces are separate. Nothing for the program's own
  /// memory.
  std::optional<Found> find(std::uint64_t address, Side side);
  /// The buffer that starts there, or null.
  Buffer* buffer_at(std::uint64_t address, Side side);

  /// Whether the simulated CPU could make this access without a fault.
  bool is_on_host(std::uint64_t address, bool is_write) const {
    const std::optional<Translation> page = memory_.table().look_up({address});
    return page && (page->writable || !is_write);
  }

  /// Throws out_of_memory.
  Task<std::uint64_t> allocate(driver::HostThread& host, Buffer buffer, std::uint64_t bytes,
                               bool is_from_pool = false);
  /// Enters an allocation that has been made otherwise.
  void adopt(const Buffer& buffer);
  Task<> free(driver::HostThread& host, Buffer buffer);
  /// The program loses the buffer, which the driver is about to free.
  void forget(const Buffer& buffer);

  Task<> register_range(driver::HostThread& host, Buffer buffer, std::uint64_t address,
                        std::uint64_t bytes);
  Task<> unregister_range(driver::HostThread& host, std::uint64_t address);
  bool is_registered(std::uint64_t address, std::uint64_t bytes) const;

  /// For a GPU that shares the program's page tables, and has come upon a page of its own.
  bool borrow_page(DeviceId gpu, VirtualAddress address, bool is_write);
  bool has_borrowed_pages() const { return !borrowed_pages_.empty(); }
  /// No work may be under way. The program may then unmap them without our knowing.
  void return_pages();

  /// Frees what was made on an idle device.
  Task<> reset(driver::HostThread& host, DeviceId device);

 private:
  /// Ranges that share a page share its loan.
  struct Registration {
    Buffer buffer;
    std::uint64_t bytes = 0;
    std::vector<driver::AllocationPtr> loans;
  };

  driver::AllocationRequest request_for(const Buffer& buffer, std::uint64_t bytes);
  driver::AllocationPtr borrow(VirtualAddress start, std::uint64_t bytes, bool is_registered,
                               bool is_read_only);
  void report(const driver::Allocation& allocation);

  driver::Driver& driver_;
  driver::MemoryManager& memory_;
  Result& result_;
  HostView view_;
  std::map<std::pair<Side, VirtualAddress>, Buffer> buffers_;
  std::map<std::uint64_t, Registration> registrations_;
  std::vector<driver::AllocationPtr> borrowed_pages_;
  std::uint64_t made_ = 0;
};

}  // namespace uvasim::runtime
