#include "tools/analysis/recording/recorder.hpp"

#include "models/hardware/common/address_pattern.hpp"
#include "sim/formats/scenario/scenario.hpp"
#include "tools/analysis/recording/kernel_pages.hpp"
#include "tools/analysis/recording/recording_sources.hpp"

namespace uvasim::frontend {
namespace {

/// Work that overlaps gets streams of its own. Other work goes in the stream of whatever ended
/// last, which is what it waited for if it waited at all.
class RunWatcher final : public Recorder {
 public:
  explicit RunWatcher(bool by_pages) : by_pages_(by_pages) {}

  void write(std::ostream& out) const override { rows_->write(out); }

  void on_start(const driver::ObservedRun& run) override {
    scenario_ = &run.scenario;
    driver_ = &run.driver;
    rows_.emplace(run, by_pages_);
    rows_->add({.op = "sync"});
  }
  void on_finish(Result& result) override {
    for (const auto& entry : std::exchange(kernels_, {})) entry.second->finish();
    rows_->add({.op = "sync"});
    if (without_time_ == 0) return;
    result.notes.push_back(
        fmt::format("The recording lacks the computing time of {}, which only a timed run in the "
                    "GPU's own memory shows. "
                    "Record under uva for that.",
                    count_of(without_time_, "kernel")));
  }

  void on_allocate(Pasid process, const driver::AllocationPtr& allocation) override {
    rows_->note_allocation(process, allocation);
  }
  void on_free(Pasid process, const driver::AllocationPtr& allocation) override {
    rows_->note_free(process, allocation);
  }

  void on_command_start(const driver::CommandPtr& command) override {
    running_[latest_ = command.get()] = current_ = take_stream();
  }
  void on_command_end(const driver::CommandPtr& command) override {
    if (const auto kernel = kernels_.extract(command.get()); kernel && !kernel.mapped()->finish())
      ++without_time_;
    give_back(running_.extract(command.get()).mapped());
  }

  void on_host_wait(std::uint32_t /*thread*/, const driver::Commands& commands) override {
    if (!commands.empty() && streams_ > 0 && idle_.size() == streams_) add_sync();
  }

  // A copy between the halves of a buffer is the design's, and another design will not need it.
  void on_transfer(const driver::Transfer& transfer) override {
    if (transfer.bytes == 0) return;
    rows_->note_copied(transfer.to);
    if (transfer.from) rows_->note_copied(*transfer.from);
    if (transfer.from && transfer.from->allocation->request.is_half &&
        !transfer.from->allocation->owner())
      rows_->note_input(*transfer.from);
    RecordedRow row{current_,
                    transfer.to.allocation->owner(),
                    transfer.from ? "copy" : "fill",
                    {rows_->address_of(transfer.to)},
                    transfer.bytes};
    if (transfer.from) row.source = rows_->address_of(*transfer.from);
    if (row.source != row.addresses.front()) rows_->add(row);
  }

  void on_mapping(const driver::Place& start, const driver::MappingRequest& request,
                  bool is_unmapping) override {
    const auto* made = start.allocation->mapping_at(request.device, start.offset);
    RecordedRow row{take_stream(),
                    request.device,
                    is_unmapping ? "unmap" : "map",
                    {rows_->address_of(start)},
                    request.bytes.value_or(made != nullptr ? made->second.bytes : 1)};
    if (request.direction) row.direction = name_of(*request.direction);
    rows_->add(row);
    give_back(row.stream);
  }

  void on_dma(Pasid process, const driver::DmaRequest& request) override {
    driver::MemoryManager& memory = driver_->processes[process].memory;
    const auto start = memory.spaces().find(request.start);
    if (start && start->allocation->request.is_internal) return;  // the bounce pool
    RunRecorder runs({*rows_, process, request.device, current_});
    if (request.chases) {
      add_chase(memory, request, runs);
    } else {
      AddressPattern offsets(request.window / request.size, request.size, request.random_seed);
      for (std::uint64_t each = 0; each < request.count; ++each)
        runs.add(request.start + offsets.next(), request.size, request.is_write);
    }
    runs.flush();
  }

  std::unique_ptr<gpu::KernelSource> watch_kernel(const driver::StartingKernel& kernel,
                                                  gpu::KernelSource& source) override {
    const RecordedAgent agent{*rows_, kernel.process, kernel.device, current_};
    if (!by_pages_ && source.footprint() == nullptr) return record_kernel(agent, source);
    const auto pages = kernels_[latest_] =
        std::make_shared<KernelPages>(agent, *driver_, source, filters_[kernel.device]);
    return pages->watch(source);
  }

  void on_host_pages(const driver::Place& start, std::uint64_t bytes, bool is_write) override {
    if (!by_pages_) return;
    const bool has_stream = running_.contains(latest_) && !kernels_.contains(latest_);
    const std::size_t stream = has_stream ? current_ : take_stream();
    rows_->add({.stream = stream, .op = "touch"});
    rows_->add(
        {stream, std::nullopt, is_write ? "write" : "read", {rows_->address_of(start)}, bytes});
    if (!has_stream) give_back(stream);
  }

  std::unique_ptr<cpu::AccessStream> watch_accesses(std::uint32_t thread,
                                                    cpu::AccessStream& accesses) override {
    if (!accesses.is_workload()) return nullptr;
    const std::vector<scenario::Thread>& threads = scenario_->threads;
    const auto process = static_cast<Pasid>(thread < threads.size() ? threads[thread].process : 0);
    const std::size_t stream = take_stream();
    return record_accesses({*rows_, process, std::nullopt, stream}, accesses,
                           [this, stream] { give_back(stream); });
  }

 private:
  void add_sync() {
    rows_->add({.op = "sync"});
    idle_.clear();
    streams_ = 0;
  }

  std::size_t take_stream() {
    if (streams_ > 1 && idle_.size() == streams_) add_sync();
    if (idle_.empty()) return streams_++;
    const std::size_t stream = idle_.back();
    idle_.pop_back();
    return stream;
  }

  void give_back(std::size_t stream) {
    rows_->end_work_in(stream);
    idle_.push_back(stream);
  }

  static void add_chase(driver::MemoryManager& memory, const driver::DmaRequest& request,
                        RunRecorder& runs) {
    const std::optional<driver::Place> start = memory.spaces().find(request.start);
    std::optional<driver::Place> place = start;
    const std::uint64_t most =
        request.count > 0 ? request.count : request.window / sizeof(VirtualAddress);
    for (std::uint64_t each = 0;
         each < most && place && place->has_room_for(sizeof(VirtualAddress)); ++each) {
      runs.add({request.device, place->on(request.device)}, request.size, false);
      VirtualAddress next;
      memory.read(*place->allocation, place->offset,
                  std::as_writable_bytes(std::span(&next.value, 1)));
      if (request.count == 0 && next == start->on(request.device)) break;
      place = memory.spaces().find({request.device, next});
    }
  }

  bool by_pages_;
  const scenario::Scenario* scenario_ = nullptr;
  driver::Driver* driver_ = nullptr;
  std::optional<RecordedRows> rows_;
  std::map<const driver::Command*, std::size_t> running_;  // with their streams
  std::vector<std::size_t> idle_;
  std::size_t streams_ = 0;
  std::size_t current_ = 0;  // of the command that started last
  const driver::Command* latest_ = nullptr;
  std::map<const driver::Command*, std::shared_ptr<KernelPages>> kernels_;  // that run
  std::map<driver::DeviceId, std::vector<simt::LineFilter>> filters_;
  std::uint64_t without_time_ = 0;
};

}  // namespace

std::unique_ptr<Recorder> make_recorder(bool by_pages) {
  return std::make_unique<RunWatcher>(by_pages);
}

}  // namespace uvasim::frontend
