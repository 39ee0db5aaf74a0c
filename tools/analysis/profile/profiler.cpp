#include "tools/analysis/profile/profiler.hpp"

#include <optional>

#include "sim/formats/scenario/scenario.hpp"
#include "sim/ptx/inspect/plain_names.hpp"
#include "tools/analysis/profile/kernel_meter.hpp"
#include "tools/analysis/profile/recording.hpp"

namespace uvasim::profile {
namespace {

using namespace driver;

/// Hands each event to the recorders that it concerns.
class RunProfiler final : public Profiler {
 public:
  explicit RunProfiler(Detail detail) : has_everything_(detail == Detail::everything) {}

  const report::Profile& profile() const override { return profile_; }

  void on_start(const ObservedRun& run) override { recording_ = std::make_unique<Recording>(run); }
  void on_finish(Result& result) override {
    profile_ = recording_->finish(result);
    has_finished_ = true;
  }
  void on_activity(Activity activity, int step) override {
    // Those that a fault cut short end as the machine is taken apart.
    if (!has_finished_) recording_->note_activity(activity, step);
  }

  void on_allocate(Pasid process, const AllocationPtr& allocation) override {
    recording_->buffers.add(process, allocation);
    if (has_everything_) recording_->residency.add(allocation);
  }
  void on_free(Pasid /*process*/, const AllocationPtr& allocation) override {
    if (has_finished_) return;
    recording_->buffers.remove(*allocation);
    recording_->residency.note_change();
  }
  void on_migration(const Migration& migration) override {
    recording_->spans.add(migration);
    report::BufferCost::Use& use = recording_->buffers.use_of(migration.allocation);
    (migration.is_eviction ? use.evicted_bytes : use.migrated_bytes) += migration.bytes;
  }
  void on_fault_batch(DeviceId gpu, std::uint64_t faults, Time start) override {
    recording_->spans.add_fault_batch(gpu, faults, start);
  }

  void on_queue(std::uint32_t thread, const CommandPtr& command,
                const std::vector<DeviceId>& devices, const Queueing& queueing) override {
    recording_->spans.queue(thread, *command, devices, queueing.stream_name());
  }
  void on_command_start(const CommandPtr& command) override { recording_->spans.start(*command); }
  void on_command_end(const CommandPtr& command) override { recording_->spans.end(*command); }
  void on_host_work(std::uint32_t thread, Activity activity, Time start) override {
    if (thread >= threads_) {
      threads_ = thread + 1;
      recording_->counters.find_tlbs();
    }
    recording_->spans.add_host_work(thread, activity, start);
  }

  void on_transfer(const Transfer& transfer) override {
    SpanRecorder::Work* work = recording_->spans.describe(transfer);
    const auto charge = [&](report::BufferCost::Use& use) {
      ++use.copies;
      use.copied_bytes += transfer.bytes;
      if (work != nullptr) work->accounts.push_back(&use.transfer_time);
    };
    report::BufferCost::Use& to = recording_->buffers.use_of(*transfer.to.allocation);
    charge(to);
    if (!transfer.from) return;
    report::BufferCost::Use& from = recording_->buffers.use_of(*transfer.from->allocation);
    if (&from != &to) charge(from);
  }

  void on_dma(Pasid process, const DmaRequest& request) override {
    const std::optional<Place> start =
        recording_->run.driver.processes[process].memory.spaces().find(request.start);
    SpanRecorder::Work* work =
        recording_->spans.describe(request, start ? start->allocation->name() : "memory");
    if (work == nullptr || !start) return;
    report::BufferCost::Use& use = recording_->buffers.use_of(*start->allocation);
    work->accounts.push_back(&use.transfer_time);
    work->byte_account = &use.dma_bytes;
  }

  std::unique_ptr<gpu::KernelSource> watch_kernel(const StartingKernel& kernel,
                                                  gpu::KernelSource& source) override {
    KernelAccount* account = begin_kernel(kernel, ptx::plain_name(source.shape().name));
    if (account == nullptr) return nullptr;
    return meter_kernel(kernel, source, *account, recording_->buffers);
  }

  void on_opaque_kernel(DeviceId gpu, const std::string& name) override {
    begin_kernel({.device = gpu}, name);
  }

  std::unique_ptr<cpu::AccessStream> watch_accesses(std::uint32_t thread,
                                                    cpu::AccessStream& accesses) override {
    if (!has_everything_) return nullptr;
    const std::vector<scenario::Thread>& threads = recording_->run.scenario.threads;
    const std::size_t process = thread < threads.size() ? threads[thread].process : 0;
    return recording_->buffers.watch(static_cast<Pasid>(process), accesses);
  }

 private:
  /// Null if only the timeline is wanted.
  KernelAccount* begin_kernel(const StartingKernel& kernel, const std::string& name) {
    SpanRecorder::Work* work = recording_->spans.describe(kernel, name);
    if (!has_everything_) return nullptr;
    KernelAccount& account = recording_->account_of(kernel, name);
    ++account.cost.use.launches;
    if (work != nullptr) work->accounts.push_back(&account.cost.use.time);
    return &account;
  }

  bool has_everything_;
  bool has_finished_ = false;
  std::uint32_t threads_ = 0;
  std::unique_ptr<Recording> recording_;
  report::Profile profile_;
};

}  // namespace

std::unique_ptr<Profiler> make_profiler(Detail detail) {
  return std::make_unique<RunProfiler>(detail);
}

}  // namespace uvasim::profile
