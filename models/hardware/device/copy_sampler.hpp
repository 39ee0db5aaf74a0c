#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "models/hardware/common/repeated_work.hpp"
#include "models/hardware/device/copy_job.hpp"
#include "models/hardware/device/recent_uses.hpp"
#include "sim/transport/task.hpp"

namespace uvasim {

/// An engine's copies in a sampled run. Once it is known how fast such copies are beside the same
/// other copies, a short one is moved at once, and a long one in large pieces.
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
  /// Whether only the latency of one piece is wanted.
  bool needs_one_piece() const { return head_ && head_->is_ending; }
  /// A piece of the timed job has arrived. Says whether no more are to be started.
  bool note_piece(std::uint64_t bytes);

 private:
  /// A timed stretch of a long job.
  struct Head {
    std::uint64_t moved = 0;
    std::uint64_t mark = 0;  // `moved` when the measurement began
    Time since{};
    Meter::Readings readings;
    std::uint64_t faults = 0;
    bool is_ending = false;
  };
  /// By the kind of copy, its size and its company.
  using Rates = std::map<std::array<std::uint64_t, 3>, RepeatedTransfer>;

  void describe(const CopyJob& job);
  /// Zero if it has had none, and nothing if no rate holds beside that.
  std::optional<std::uint64_t> company_since(Time time) const;
  /// By others, whose rate beside it is not known.
  bool is_wanted_timed(Time since) const;
  bool is_fair_sample(Time since, std::uint64_t faults_before) const;
  bool has_faulted(std::uint64_t faults_before) const;

  Task<> run_short(CopyJob& job, const Timed& timed);
  Task<> run_long(CopyJob& job, const Timed& timed);
  /// In its present company; null if there is none for that.
  RepeatedTransfer* long_rate();
  /// Null if it has to be timed, which the others are then told.
  RepeatedTransfer* rate_to_skip_at();

  Task<std::uint64_t> skip(CopyJob& job, std::uint64_t most, RepeatedTransfer& rate,
                           bool has_company);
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
  Rates short_rates_;
  Rates long_rates_;

  // Of the job under way.
  Flow flow_ = Flow::none;
  std::uint64_t ends_ = 0;
  std::uint64_t kind_ = 0;        // those, and how its pages lie
  std::uint64_t size_class_ = 0;  // which says whether caches hold it
  std::optional<Head> head_;
  ScopeGuard measuring_;
};

}  // namespace uvasim
