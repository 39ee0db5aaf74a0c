#pragma once

#include "models/driver/host_thread.hpp"
#include "models/driver/placement/buffer_request.hpp"

namespace uvasim::driver {

struct Buffer;
struct Half;
using BufferPtr = std::shared_ptr<Buffer>;

/// Where a design puts a thread's buffers, whichever front end asks. Operands keeps them up to
/// date, and Pairs does that part of it which a program's own copies leave.
class Placement {
 public:
  explicit Placement(HostThread& host) : host_(host) {}

  HostThread& host() const { return host_; }

  /// A mirrored buffer gets only its half on the host. Throws out_of_memory.
  Task<BufferPtr> allocate(BufferRequest request, Charge charge);
  /// For a workload that keeps track of the one allocation itself.
  Task<AllocationPtr> allocate_plain(BufferRequest request, Charge charge);
  /// Waits for the work that has named it. Another process's is only an address.
  Task<> free(BufferPtr buffer);

  /// What a step on `side` names, whether or not it is up to date. It is made at its first use.
  Task<Half*> half_on(BufferPtr buffer, Side side);
  /// From now on, work that follows stored pointers may come upon this half.
  static void expose(const HostProcess& process, const BufferPtr& buffer, Half& half);

  /// A module's variable, which each GPU has for itself.
  static BufferPtr variable(const HostProcess& process, const ptx::Module& module,
                            const ptx::Variable& variable);

 private:
  friend class Pairs;

  Memory decide(Memory wanted) const;
  AllocationRequest allocation_for(const BufferRequest& request) const;

  HostThread& host_;
};

}  // namespace uvasim::driver
