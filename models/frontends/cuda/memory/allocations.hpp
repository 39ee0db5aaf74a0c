#pragma once

#include <map>
#include <optional>
#include <vector>

#include "models/driver/placement/pairs.hpp"
#include "models/frontends/cuda/api/refusal.hpp"
#include "models/frontends/cuda/memory/advice_record.hpp"
#include "models/frontends/cuda/memory/host_view.hpp"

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
  bool is_the_runtimes = false;  // cudaFree refuses it: an array, a module's variables or a view
  driver::AllocationPtr allocation;
  std::shared_ptr<ManagedAdvice> advice = std::make_shared<ManagedAdvice>();
  std::uint64_t context = 0;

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

  Allocations(const driver::HostProcess& process, RemoteProcess& remote, Result& result,
              std::uint64_t& buffers_made);

  HostView& view() { return view_; }
  /// The processes of a program share the numbers.
  std::string next_name(std::string_view kind) { return fmt::format("{}_{}", kind, ++made_); }

  /// `side` says whose address it is, where spaces are separate. Nothing for the program's own
  /// memory.
  std::optional<Found> find(std::uint64_t address, Side side);
  /// The buffer that starts there, or null.
  Buffer* buffer_at(std::uint64_t address, Side side);

  /// A device is about to use whatever lies there.
  void note_use(driver::Pointer pointer);

  /// Throws out_of_memory.
  Task<std::uint64_t> allocate(driver::HostThread& host, Buffer buffer, std::uint64_t bytes,
                               driver::Charge charge = driver::Charge::full);
  /// Enters an allocation that has been made otherwise.
  void adopt(const Buffer& buffer);
  /// Pageable memory gets its frames page by page, so the program maps it only if it touches it.
  Task<> show_to_program(driver::HostThread& host, driver::AllocationPtr allocation);
  Task<> free(driver::HostThread& host, Buffer buffer);
  /// The program loses the buffer, which the driver is about to free.
  void forget(const Buffer& buffer);

  Task<> register_range(driver::HostThread& host, Buffer buffer, std::uint64_t address,
                        std::uint64_t bytes);
  Task<> unregister_range(driver::HostThread& host, std::uint64_t address);
  /// Whether any of the range is, and whether all of it is by one call.
  bool is_registered(std::uint64_t address, std::uint64_t bytes) const;
  bool has_registration_for(std::uint64_t address, std::uint64_t bytes) const;

  /// For a GPU that shares the program's page tables, and has come upon a page of its own.
  bool borrow_page(DeviceId gpu, VirtualAddress address, bool is_write);
  /// No work may be under way. The program may then unmap them without our knowing.
  void return_pages();

  /// Frees the buffers that were made in a context.
  Task<> free_all_of(driver::HostThread& host, std::uint64_t context);
  /// Frees what was made on an idle device.
  Task<> reset(driver::HostThread& host, DeviceId device);

  driver::Pairs pairs;

 private:
  /// Ranges that share a page share its loan.
  struct Registration {
    Buffer buffer;
    std::uint64_t bytes = 0;
    std::vector<driver::AllocationPtr> loans;
  };

  driver::BufferRequest request_for(const Buffer& buffer, std::uint64_t bytes);
  driver::AllocationPtr borrow(VirtualAddress start, std::uint64_t bytes, bool is_registered,
                               bool is_read_only);
  void report(const driver::Allocation& allocation);

  const driver::HostProcess& process_;
  RemoteProcess& remote_;
  Result& result_;
  HostView view_;
  std::map<std::pair<Side, VirtualAddress>, Buffer> buffers_;
  std::map<std::uint64_t, Registration> registrations_;
  std::vector<driver::AllocationPtr> borrowed_pages_;
  std::uint64_t& made_;
};

}  // namespace uvasim::runtime
