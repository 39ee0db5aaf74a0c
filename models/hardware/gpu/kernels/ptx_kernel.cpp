#include "models/hardware/gpu/kernels/ptx_kernel.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <utility>
#include <vector>

#include "models/hardware/gpu/kernels/bank_conflicts.hpp"
#include "sim/ptx/async/team.hpp"
#include "sim/ptx/simt/index_text.hpp"

namespace uvasim::gpu {
namespace {

std::string format_block(const ptx::Block& block) {
  return fmt::format("kernel {}, block {}", block.launch().kernel->name,
                     format_index(block.block_index()));
}

class PtxWarp final : public WarpSource, private ptx::SharedObserver {
 public:
  PtxWarp(ptx::Block& block, unsigned index, const ptx::TimingProgram& timing)
      : warp_(block.warp(index)), timing_(timing), block_(block) {}

  TimedRun next_run() override {
    passes_.clear();
    const ptx::Run run = warp_.run(this);
    return {timing_.ops(run.begin, run.end), passes_.data(), run.stop, run.begin, run.end};
  }

  bool begin_access(simt::MemoryAccess& access) override { return warp_.begin_access(access); }
  void defer(const simt::MemoryAccess& access) override { warp_.defer(access); }
  void finish_access(const simt::MemoryAccess& access) override { warp_.finish_access(access); }
  std::uint32_t synchronize() override { return warp_.synchronize(); }
  std::optional<simt::Scope> fence_scope() const override { return warp_.fence_scope(); }
  void read_clock(std::uint64_t cycle, std::uint64_t nanoseconds) override {
    warp_.read_clock(cycle, nanoseconds);
  }
  std::uint32_t sleep_nanoseconds() const override { return warp_.sleep_nanoseconds(); }
  simt::Signal signal(simt::Moment moment) override { return warp_.signal(moment); }
  bool begin_bulk_access(simt::MemoryAccess& access) override {
    return warp_.begin_bulk_access(access);
  }
  void end_bulk_access(std::uint32_t copy, simt::TimeStamp time) override {
    warp_.end_bulk_access(copy, time);
  }

  Fault fault() const override {
    const ptx::WarpFault& fault = warp_.fault();
    return {
        .kind = fault.kind,
        .address = fault.address,
        .message = fmt::format("{} ({})", fault.message, locate(fault.instruction, fault.lane))};
  }

  std::string locate(std::uint32_t instruction, unsigned lane) const override {
    const ptx::Line line = block_.launch().kernel->line_of(instruction);
    const auto name = [](const std::filesystem::path& path) { return path.filename().string(); };
    std::string text = fmt::format("{}, thread {}, at {}:{}", format_block(block_),
                                   format_index(warp_.thread_index(lane)),
                                   name(line.ptx.file->name), line.ptx.line);
    if (!line.source_file.empty()) {
      text += fmt::format(" from {}:{}", name(line.source_file), line.source_line);
    }
    return text;
  }

  ptx::Warp* interpreter() const override { return &warp_; }
  void add_observer(ptx::SharedObserver& observer) override { observers_.push_back(&observer); }

 private:
  void on_shared_access(const ptx::SharedAccess& access) override {
    append_passes(access, timing_.shared_form(access.instruction), passes_);
    for (ptx::SharedObserver* observer : observers_) observer->on_shared_access(access);
  }
  void on_untimed_access(const ptx::SharedAccess& access) override {
    for (ptx::SharedObserver* observer : observers_) observer->on_untimed_access(access);
  }
  void on_warp_barrier(simt::LaneMask lanes) override {
    for (ptx::SharedObserver* observer : observers_) observer->on_warp_barrier(lanes);
  }
  void on_meeting(ptx::Meeting meeting, simt::LaneMask lanes, bool arrives) override {
    for (ptx::SharedObserver* observer : observers_) observer->on_meeting(meeting, lanes, arrives);
  }

  ptx::Warp& warp_;
  const ptx::TimingProgram& timing_;
  std::vector<std::uint8_t> passes_;
  std::vector<ptx::SharedObserver*> observers_;
  const ptx::Block& block_;
};

class PtxBlock final : public BlockSource {
 public:
  PtxBlock(const ptx::Launch& launch, const ptx::TimingProgram& timing) : block_(launch) {
    warps_.reserve(block_.warp_count());
    for (unsigned index = 0; index < block_.warp_count(); ++index) {
      warps_.emplace_back(block_, index, timing);
    }
  }

  void start(std::uint64_t index, unsigned sm) override { block_.start(index, sm); }
  WarpSource& warp(unsigned index) override { return warps_[index]; }
  void run_untimed(simt::UntimedTurn& turn) override { block_.run_untimed(turn); }
  InstructionCounts take_counts() override { return block_.take_counts(); }
  std::string describe_wait() const override {
    return format_block(block_) + ": " + block_.describe_wait();
  }
  const ptx::Block* interpreter() const override { return &block_; }

 private:
  ptx::Block block_;
  std::vector<PtxWarp> warps_;
};

}  // namespace

PtxKernel::PtxKernel(ptx::Launch launch, KernelShape shape, const simt::OpTimings& timings)
    : launch_(std::move(launch)),
      shape_(std::move(shape)),
      timing_(launch_.kernel->timing(timings)) {
  shape_.timing_registers = std::max(shape_.timing_registers, timing_.register_count());
  shape_.may_wait = launch_.kernel->may_wait;
  if (launch_.cluster && !launch_.forming)
    launch_.forming = std::make_shared<ptx::FormingClusters>();
}

std::unique_ptr<BlockSource> PtxKernel::make_block() {
  return std::make_unique<PtxBlock>(launch_, timing_);
}

}  // namespace uvasim::gpu
