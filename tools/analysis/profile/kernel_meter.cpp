#include "tools/analysis/profile/kernel_meter.hpp"

#include <algorithm>
#include <bit>

#include "models/hardware/gpu/kernels/forwarding_sources.hpp"
#include "models/hardware/gpu/memory/coalescer.hpp"
#include "models/hardware/gpu/settings/gpu_settings.hpp"

namespace uvasim::profile {
namespace {

struct Meter {
  driver::StartingKernel launch;
  KernelAccount& account;
  BufferLedger& buffers;
  BufferLedger::Found buffer;
  gpu::LineAccesses lines;

  void charge(gpu::TimedRun& run) {
    if (!account.kernel) return;
    ++account.instructions[run.begin].runs;
    --account.instructions[run.end].runs;
    if (run.ops.empty()) return;
    run.waits = &account.cycles[account.index_of(run.ops.data())];
    const std::uint8_t* passes = run.passes;
    if (passes == nullptr) return;
    for (const simt::TimingOp& op : run.ops) {
      if (op.op_class == simt::OpClass::shared_memory) {
        account.passes[account.index_of(&op)] += *passes++;
      }
    }
  }

  void charge(const simt::MemoryAccess& access) {
    if (access.space != simt::Space::global || access.kind == simt::AccessKind::prefetch) return;
    std::uint64_t needed =
        ceil_div(static_cast<std::uint64_t>(std::popcount(access.lanes)) * access.lane_bytes,
                 gpu::sector_bytes);
    for (const gpu::LineAccess& line : gpu::coalesce(access, lines)) {
      const std::uint64_t count = gpu::sector_count(line.sectors);
      const report::Sectors sectors{count, count - std::min(count, needed)};
      needed -= count - sectors.excess;
      account.cost.use.sectors += sectors;
      if (account.kernel) account.instructions[access.instruction].sectors += sectors;

      const VirtualAddress address{access.addresses[std::countr_zero(line.lanes)]};
      buffers.find(launch.process, launch.device, address, buffer);
      if (buffer.use == nullptr) continue;
      buffer.use->sectors += sectors;
      if (buffer.is_remote) buffer.use->remote_sectors += count;
    }
  }
};

class MeteredWarp final : public gpu::ForwardingWarp {
 public:
  MeteredWarp(gpu::WarpSource& inner, Meter& meter) : ForwardingWarp(inner), meter_(meter) {}

  gpu::TimedRun next_run() override {
    gpu::TimedRun run = ForwardingWarp::next_run();
    meter_.charge(run);
    return run;
  }
  bool begin_access(simt::MemoryAccess& access) override {
    if (!ForwardingWarp::begin_access(access)) return false;
    meter_.charge(access);
    return true;
  }
  bool begin_bulk_access(simt::MemoryAccess& access) override {
    if (!ForwardingWarp::begin_bulk_access(access)) return false;
    meter_.charge(access);
    return true;
  }

 private:
  Meter& meter_;
};

class MeteredBlock final : public gpu::ForwardingBlock {
 public:
  MeteredBlock(std::unique_ptr<gpu::BlockSource> inner, const gpu::KernelShape& shape, Meter& meter)
      : ForwardingBlock(std::move(inner)), use_(meter.account.cost.use) {
    wrap_warps(shape, [&](gpu::WarpSource& warp, unsigned /*index*/) {
      return std::make_unique<MeteredWarp>(warp, meter);
    });
  }

  gpu::InstructionCounts take_counts() override {
    const gpu::InstructionCounts counts = ForwardingBlock::take_counts();
    use_.warp_instructions += counts.warp_instructions;
    use_.thread_instructions += counts.thread_instructions;
    return counts;
  }

 private:
  report::KernelCost::Use& use_;
};

}  // namespace

std::unique_ptr<gpu::KernelSource> meter_kernel(const driver::StartingKernel& kernel,
                                                gpu::KernelSource& source, KernelAccount& account,
                                                BufferLedger& buffers) {
  account.cost.use.blocks += source.shape().blocks;
  return gpu::wrap_blocks(source, [meter = Meter{kernel, account, buffers}](
                                      auto block, const gpu::KernelShape& shape) mutable {
    return std::make_unique<MeteredBlock>(std::move(block), shape, meter);
  });
}

}  // namespace uvasim::profile
