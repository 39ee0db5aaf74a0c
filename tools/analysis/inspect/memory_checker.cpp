#include "tools/analysis/inspect/memory_checker.hpp"

#include <fmt/format.h>

#include <map>
#include <optional>

#include "models/hardware/cpu/watched_accesses.hpp"
#include "sim/formats/scenario/scenario.hpp"
#include "sim/ptx/inspect/plain_names.hpp"
#include "tools/analysis/inspect/checks/range_checks.hpp"
#include "tools/analysis/inspect/watched_buffers.hpp"

namespace uvasim::inspect {
namespace {

using driver::CommandPtr;
using driver::Side;

using FlagPlace = std::pair<driver::AllocationPtr, std::uint64_t>;

class MemoryChecker final : public driver::Observer {
  void on_start(const driver::ObservedRun& run) override {
    scenario_ = &run.scenario;
    hardware_ = &run.driver.hardware;
    buffers_.emplace(run.driver, runs_program());
  }
  void on_finish(Result& result) override {
    findings_.report(result);
    if (!runs_program() && findings_.has(Problem::uninitialised_read)) {
      result.notes.emplace_back(
          "--check-memory takes a buffer without a fill to be unwritten; 'fill: 0' says that it is "
          "zero.");
    }
    if (has_skipped_kernels_)
      result.notes.emplace_back(
          "--check-memory cannot check the kernels of a trace, or footprints.");
  }

  void on_allocate(Pasid /*process*/, const driver::AllocationPtr& allocation) override {
    buffers_->add(*allocation);
  }
  void on_free(Pasid process, const driver::AllocationPtr& allocation) override {
    buffers_->remove(process, allocation);
  }
  void on_fill(const driver::Allocation& allocation, std::uint64_t offset,
               std::uint64_t bytes) override {
    const auto buffer = buffers_->of(allocation);
    if (buffer->holds(offset, bytes)) buffer->written.set(offset, bytes);
  }

  void on_queue(std::uint32_t thread, const CommandPtr& command,
                const std::vector<driver::DeviceId>& devices,
                const driver::Queueing& queueing) override {
    Work& work = *order_.queue(host(thread), command);
    work.stream = queueing.stream_name();
    work.is_by_thread = devices.empty();
    for (const CommandPtr& each : queueing.after) {
      if (auto earlier = order_.find(each)) work.after.push_back(std::move(earlier));
    }
  }
  void on_command_start(const CommandPtr& command) override {
    starting_ = order_.find(command);
    order_.start(*starting_);
  }
  void on_command_end(const CommandPtr& command) override {
    Work& work = *order_.find(command);
    if (const auto poll = polls_.extract(&work)) work.known.add(signalled_[poll.mapped()]);
    if (!work.is_by_thread) return;
    work.thread->known.add(work.with_itself());
    work.known.add(work.thread->share());
  }
  // A poll that has ended follows every signal of its flag so far.
  void on_flag(const driver::FlagUse& use) override {
    const FlagPlace place{use.flag.allocation, use.flag.offset};
    if (use.is_signal) {
      signalled_[place].add(starting_->with_itself());
      on_fill(*use.flag.allocation, use.flag.offset, sizeof(std::uint32_t));
    } else {
      polls_[starting_.get()] = place;
    }
  }
  void on_join(const CommandPtr& both, const CommandPtr& first, const CommandPtr& second) override {
    order_.join(both, first, second);
  }

  void on_host_wait(std::uint32_t thread, const driver::Commands& commands) override {
    for (const CommandPtr& command : commands) {
      if (const auto work = order_.find(command)) host(thread).known.add(work->with_itself());
    }
  }

  void on_transfer(const driver::Transfer& transfer) override {
    Work& work = introduce(transfer.from ? "a copy" : "a memset", transfer.by);
    const auto target = buffers_->of(*transfer.to.allocation);
    const auto source = transfer.from ? buffers_->of(*transfer.from->allocation) : nullptr;
    // The thread returns once it has staged the source, or else once the target has its data.
    const bool stages_source = transfer.occupies_host && transfer.to.allocation->owner();
    if (transfer.occupies_host)
      work.thread->known.add(stages_source ? work.known : work.with_itself());

    const Actor& reader = stages_source ? *work.thread : work;
    const bool has_source =
        source && check(reader, {*source, transfer.from->offset, transfer.bytes});
    if (stages_source) work.known.add(work.thread->share());
    if (!check(work, {*target, transfer.to.offset, transfer.bytes, true})) return;
    if (has_source && !target->is_used_unseen) {
      target->written.copy(transfer.to.offset, source->written, transfer.from->offset,
                           transfer.bytes);
    } else {
      target->written.set(transfer.to.offset, transfer.bytes);
    }
  }

  void on_dma(Pasid process, const driver::DmaRequest& request) override {
    const Region region = buffers_->find(process, request.start);
    if (!region.buffer || !region.buffer->is_checked) return;
    const bool is_in_order = !request.random_seed && !request.chases;
    const std::uint64_t transfers = request.window / request.size;
    const std::uint64_t bytes =
        request.size * (is_in_order ? std::min(transfers, request.count) : transfers);
    check_use(
        introduce("DMA", request.device),
        {*region.buffer, request.start.address.value - region.start, bytes, request.is_write});
  }

  std::unique_ptr<cpu::AccessStream> watch_accesses(std::uint32_t thread,
                                                    cpu::AccessStream& accesses) override {
    if (runs_program()) return nullptr;  // these only stand for its touches, by the page
    const auto process = static_cast<Pasid>(scenario_->threads[thread].process);
    const Actor& actor = host(thread);
    return std::make_unique<cpu::WatchedAccesses>(
        accesses, [this, process, &actor](const cpu::Access& access) {
          const Region region = buffers_->find(process, {std::nullopt, access.address});
          if (!region.buffer) return;
          check_use(actor, {*region.buffer, access.address.value - region.start, access.bytes,
                            access.is_write});
        });
  }

  bool wants_host_touches() const override { return true; }
  void on_host_touch(std::uint32_t thread, VirtualAddress address, bool is_write) override {
    const Region region = buffers_->find(0, {std::nullopt, address});
    if (!region.buffer) return;
    Actor& actor = host(thread);
    actor.known.add(told_host_);
    check(actor, {*region.buffer, address.value - region.start, 1, is_write, true});
  }

  std::unique_ptr<gpu::KernelSource> watch_kernel(const driver::StartingKernel& kernel,
                                                  gpu::KernelSource& source) override {
    has_skipped_kernels_ = has_skipped_kernels_ || kernel.launch == nullptr;
    if (kernel.launch == nullptr) return nullptr;
    const ptx::Launch& launch = *kernel.launch;
    const std::shared_ptr<Work> work = starting_;
    const Agent& agent =
        agents_.add({fmt::format("kernel {} (launch {}, {})", ptx::plain_name(launch.kernel->name),
                                 launch.grid_id, describe_place(kernel.device)),
                     kernel.device, work->chain, work->position, &notes_on(*launch.kernel),
                     launch.grid, launch.block});
    LaunchSurroundings surroundings{
        agents_,
        findings_,
        [this, kernel](std::uint64_t at) {
          return buffers_->find(kernel.process, {kernel.device, {at}});
        },
        [this, kernel](std::uint64_t at) {
          return buffers_->describe(kernel.process, {kernel.device, {at}});
        },
        [work] { return work->thread->share(); },
        [this](const Knowledge& known) { told_host_.add(known); },
        [work](const Knowledge& known) { work->known.add(known); }};
    return check_kernel({launch, agent, work->known, std::move(surroundings)}, source);
  }

  bool runs_program() const { return scenario_->program.has_value(); }

  std::string describe_place(Side side) const {
    const std::string& stream = starting_->stream;
    return fmt::format("on {}{}", hardware_->name_of(side),
                       stream.empty() ? "" : fmt::format(", stream '{}'", stream));
  }
  Work& introduce(std::string_view what, Side side) {
    Work& work = *starting_;
    if (work.agent == nullptr) {
      work.agent =
          &agents_.add({fmt::format("{} ({})", what, describe_place(side)), side, work.chain});
    }
    return work;
  }
  /// A program's threads may order themselves in ways that no call shows, so they count as one.
  Actor& host(std::uint32_t index) {
    Actor& thread = order_.thread(runs_program() ? 0 : index);
    if (thread.agent == nullptr) {
      const bool is_alone = runs_program() || scenario_->threads.size() == 1;
      thread.agent = &agents_.add({is_alone ? "the host" : fmt::format("host thread {}", index),
                                   std::nullopt, thread.chain});
    }
    return thread;
  }

  bool check(const Actor& actor, const RangeAccess& access) {
    return check_range(actor, access, agents_, findings_);
  }
  void check_use(const Actor& actor, const RangeAccess& access) {
    if (check(actor, access) && access.writes)
      access.buffer.written.set(access.offset, access.bytes);
  }

  KernelNotes& notes_on(const ptx::Kernel& kernel) {
    ptx::ModuleText& text =
        texts_.try_emplace(kernel.where.file.get(), kernel.where.file).first->second;
    return notes_.try_emplace(kernel.program.get(), kernel, text).first->second;
  }

  const scenario::Scenario* scenario_ = nullptr;
  const driver::Hardware* hardware_ = nullptr;
  std::optional<WatchedBuffers> buffers_;
  WorkOrder order_;
  std::shared_ptr<Work> starting_;
  std::map<FlagPlace, Knowledge> signalled_;
  std::map<const Work*, FlagPlace> polls_;
  Knowledge told_host_;  // through flags in memory that a program reads unseen
  Agents agents_;
  Findings findings_{agents_};
  std::map<const SourceFile*, ptx::ModuleText> texts_;
  std::map<const ptx::Program*, KernelNotes> notes_;
  bool has_skipped_kernels_ = false;
};

}  // namespace

std::shared_ptr<driver::Observer> make_memory_checker() {
  return std::make_shared<MemoryChecker>();
}

}  // namespace uvasim::inspect
