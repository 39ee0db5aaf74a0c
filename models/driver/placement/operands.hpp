#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "models/driver/placement/buffer.hpp"
#include "models/driver/placement/placement.hpp"

namespace uvasim::driver {

/// What one side is about to do with a buffer.
struct Use {
  BufferPtr buffer;        // null for one that does not exist
  Side side;               // whose half it names
  Ranges needs;            // what must be up to date there
  Ranges writes;           // what changes
  bool is_unsure = false;  // only running the kernel shows which of those do
  bool is_by_device = side.has_value();
};

/// A place in a buffer, which may lie outside it.
struct BufferOffset {
  BufferPtr buffer;
  std::uint64_t offset = 0;
};

/// A copy that brings a half of a mirrored buffer up to date.
struct MirrorCopy {
  const Buffer& buffer;
  Side to;
  CommandPtr command;
  std::shared_ptr<const std::uint64_t> bytes;  // known once it has started
};

/// The buffers of one command, or of one series of the CPU's accesses. It copies what is out of
/// date in mirrored ones as a careful programmer would, and keeps track of who uses each.
class Operands {
 public:
  using OnCopy = std::function<void(const MirrorCopy&)>;

  Operands(Placement& placement, Queueing queueing, OnCopy on_copy)
      : placement_(placement),
        base_(std::move(queueing)),
        queueing_(base_),
        on_copy_(std::move(on_copy)) {}

  /// Before any is added: the command may fault, so it does not count on overwriting anything.
  void expect_fault() { may_fault_ = true; }

  /// Gives the buffer's start on that side.
  Task<Pointer> add(Use use);
  /// The same for a pointer among a kernel's parameters.
  Task<Pointer> add_argument(BufferPtr buffer, DeviceId gpu, const ptx::PointerUses& kernel,
                             std::uint32_t parameter_offset);
  /// Adds the buffers that a side may come upon by following stored pointers.
  Task<> add_exposed(Side side, bool may_write);
  Task<Pointer> add_series(BufferPtr buffer, Side side, AccessSeries series, bool is_write);
  /// These two choose the halves that spare later copies, unless `onto` names the target's.
  Task<CopyRequest> add_copy(BufferOffset from, BufferOffset to, std::uint64_t bytes, Side by,
                             std::optional<Side> onto = {});
  Task<MemsetRequest> add_fill(BufferOffset target, std::uint64_t bytes,
                               std::optional<Side> onto = {});
  /// Pages come to the host with the work of the stream's device, or else of their last user.
  Task<Pointer> add_prefetched(BufferPtr buffer, Side to);

  /// For the command, once all have been added.
  const Queueing& queueing() const { return queueing_; }
  std::vector<std::shared_ptr<WrittenPages>> watch_writes_of(DeviceId gpu);
  /// What must end before all earlier work on the buffers has.
  Commands earlier_work() const;
  /// Of that, only the copies without which they would be out of date.
  Commands arrivals() const;

  /// With the command once it is queued, or without one after the CPU's accesses.
  void finish(const CommandPtr& command = nullptr);
  /// Follows that for a kernel. The thread waits for one that may write several halves of a buffer,
  /// since none of them is known to be the newest until it ends.
  Task<> finish_contests(CommandPtr kernel);

 private:
  struct Entry {
    Use use;
    Half* half = nullptr;
    std::shared_ptr<WrittenPages> written;
    bool is_contested = false;
  };

  bool is_own(const BufferPtr& buffer) const { return buffer && buffer->process == process_.id(); }
  Side side_to_read(const BufferOffset& from, std::uint64_t bytes, Side preferred) const;
  Side side_to_write(const BufferPtr& target, Side source, Side by) const;
  void order_copy(const CopyRequest& request, std::span<Entry> ends);
  Task<> bring(Buffer& buffer, Side side, Ranges needs);
  Task<> copy_between_halves(Buffer& buffer, Side from, Side to, Staleness part);

  Placement& placement_;
  const HostProcess& process_ = placement_.host().process();
  const Queueing base_;
  Queueing queueing_;
  OnCopy on_copy_;
  std::vector<Entry> entries_;
  bool may_fault_ = false;
  bool is_unordered_copy_ = false;
  bool is_awaited_by_all_ = false;
};

}  // namespace uvasim::driver
