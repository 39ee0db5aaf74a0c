#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <tuple>

#include "models/hardware/common/repeated_work.hpp"
#include "models/hardware/device/copy_job.hpp"
#include "models/hardware/device/recent_uses.hpp"
#include "sim/transport/task.hpp"

namespace uvasim {

/// An engine's copies in a sampled run. While nothing contends, a short one that is like earlier
/// ones is moved at once, and a long one in large pieces after its start has been timed.
class CopySampler {
 public:
  struct Parts {
    DirectPort& port;
    RecentUses& recent;
    std::uint64_t buffer_bytes = 0;
    Counter& moved_bytes;
    /// The MMU's part in an untimed access; empty without one.
    std::function<std::optional<Translation>(const PageTable&, VirtualAddress, bool is_write)>
        translate;
  };
  /// Times the job until it is done or note_piece() says to stop. It has a start latency if
  /// `is_first`.
  using Timed = std::function<Task<>(bool is_first)>;

  CopySampler(const Context& device, Parts parts);

  Task<> run(CopyJob& job, Flow flow, Timed timed);
  /// A piece of the timed job has arrived. Says whether no more are to be started.
  bool note_piece(std::uint64_t bytes);

 private:
  /// The timed start of a long job.
  struct Head {
    std::uint64_t moved = 0;
    std::uint64_t mark = 0;  // `moved` when the measurement began
    Time since{};
    Meter::Readings readings;
    std::uint64_t faults = 0;
    std::optional<RepeatedTransfer> rate;
  };
  using Key = std::tuple<std::uint64_t, std::size_t, std::uint64_t, std::uint64_t>;

  Task<> run_short(CopyJob& job, const Timed& timed);
  Task<> run_long(CopyJob& job, const Timed& timed);
  bool is_alone(Time since) const;
  bool has_faulted(std::uint64_t faults_before) const;
  Key key_of(const CopyJob& job);
  /// Gives how many it has moved, which are fewer if a page is missing.
  std::uint64_t move(CopyJob& job, std::uint64_t most);
  std::optional<PhysicalAddress> locate(const CopyJob& job, std::uint64_t address, bool is_write,
                                        std::uint64_t& bytes);
  void tell(PhysicalAddress address, std::uint64_t bytes, bool is_write);

  EventQueue& events_;
  Sampling& sampling_;
  double wanted_error_;
  Parts parts_;
  std::uint64_t head_bytes_;
  Meter meter_;
  std::map<Key, RepeatedTransfer> short_jobs_;
  Flow flow_ = Flow::none;
  std::optional<Head> head_;
};

}  // namespace uvasim
