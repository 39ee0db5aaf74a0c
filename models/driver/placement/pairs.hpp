#pragma once

#include <array>
#include <map>

#include "models/driver/placement/placement.hpp"
#include "models/driver/placement/ranges.hpp"

namespace uvasim::driver {

/// A program keeps each array twice, and copies between the two itself. This charges it for the
/// host's halves as if it had been written for the design: for memory of the design's kind where it
/// copies, and for none where one buffer serves as both.
///
/// Only its later calls show what a piece of the host's memory is for. So that is paid for when it
/// is freed or the program ends, which also keeps it out of what the program's events measure.
class Pairs {
 public:
  /// As cudaHostAlloc, and cudaFreeHost or any other free.
  Task<AllocationPtr> allocate_pinned(HostThread& host, BufferRequest request);
  Task<> free(HostThread& host, AllocationPtr allocation);
  /// Of pages that the program has lent.
  Task<> register_pages(HostThread& host, AllocationPtr loan);
  Task<> unregister_pages(HostThread& host, AllocationPtr loan);

  /// A device uses pinned or registered memory itself, which is thus more than a half.
  void note_use(const HostProcess& process, Allocation& allocation);
  /// A copy between these has been left out.
  void note_merged(std::uint64_t host_address, std::uint64_t device_address, std::uint64_t bytes,
                   bool is_upload);

  // These three are of the program's own memory.
  Ranges copied;  // an end of a copy that is made
  Ranges shared;  // pages that a device uses, and that the CPU has touched
  Ranges fresh;   // those that it has not, so that the device pays for that
  /// The digests of what the host's ranges held at their last such copies, by address and length.
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> contents;

  /// Pays for all that is left, at the program's end. Gives the bytes of its own memory among that.
  Task<std::uint64_t> settle(HostThread& host);

 private:
  struct Account {
    AllocationPtr allocation;
    Time owed{};
    bool is_used_by_device = false;
  };

  /// While the result lives, the thread's calls take no time, and add that to `owed`.
  static ScopeGuard give_credit(HostThread& host, Time& owed);
  /// The part of its memory that the design cannot do without.
  double needed_share(const Account& account) const;
  Task<> close(HostThread& host, AllocationPtr allocation, Task<> last_call);
  Task<> pay_for(HostThread& host, std::vector<BufferRequest> requests) const;

  std::map<VirtualAddress, Account> accounts_;
  Ranges merged_;
  std::array<Ranges, 2> claimed_;  // of devices' buffers, by downloads and by uploads
  std::uint64_t unmatched_bytes_ = 0;
  bool frees_buffers_ = false;
};

}  // namespace uvasim::driver
