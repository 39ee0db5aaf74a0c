#include "tools/analysis/inspect/views/stepped_kernel.hpp"

#include <set>
#include <utility>

#include "models/hardware/gpu/kernels/ptx_kernel.hpp"
#include "sim/base/units.hpp"
#include "sim/ptx/execute/launch_values.hpp"
#include "sim/ptx/inspect/plain_names.hpp"
#include "sim/ptx/link/program.hpp"
#include "tools/analysis/inspect/views/stepped_warp.hpp"

namespace uvasim::inspect {
namespace {

std::uint64_t index_of_block(const WarpChoice& choice, simt::Dim3 grid) {
  std::vector<std::uint64_t> at = choice.block;
  if (at.size() == 1 && at[0] < grid.volume()) return at[0];
  at.resize(3);
  if (at[0] < grid.x && at[1] < grid.y && at[2] < grid.z) {
    return at[0] + grid.x * (at[1] + grid.y * at[2]);
  }
  throw InputError(choice.block_named_at, "the grid is [{}, {}, {}], so its blocks are 0 to {}",
                   grid.x, grid.y, grid.z, grid.volume() - 1);
}

ptx::Launch with_kernel(ptx::Launch launch, const ptx::Kernel& kernel) {
  launch.kernel = &kernel;
  launch.values.reset();
  return launch;
}

class SteppedKernel final : public gpu::ForwardingKernel {
 public:
  SteppedKernel(const ptx::Launch& launch, gpu::KernelSource& source, FindMapping find_mapping,
                WarpTrace& trace, std::function<void()> on_block_end)
      : ForwardingKernel(source),
        kernel_(link_as_written(*launch.kernel)),
        as_written_(with_kernel(launch, kernel_), source.shape()),
        text_(kernel_.where.file),
        chosen_(ptx::coordinates_of(index_of_block(trace.choice, launch.grid), launch.grid)),
        find_mapping_(std::move(find_mapping)),
        trace_(trace),
        on_block_end_(std::move(on_block_end)) {
    const std::uint64_t warps = ceil_div(launch.block.volume(), simt::warp_size);
    if (trace.choice.warp >= warps) {
      throw InputError(trace.choice.warp_named_at,
                       "a block has {} threads, so its warps are 0 to {}", launch.block.volume(),
                       warps - 1);
    }
    choose_registers();
    trace.kernel = ptx::plain_name(kernel_.name);
    trace.ptx_file = kernel_.where.file->name;
  }

  std::unique_ptr<gpu::BlockSource> make_block() override {
    return std::make_unique<AnyBlock>(*this, ForwardingKernel::make_block());
  }

 private:
  class ChosenBlock final : public gpu::ForwardingBlock {
   public:
    explicit ChosenBlock(SteppedKernel& kernel) : ForwardingBlock(kernel.as_written_.make_block()) {
      wrap_warps(kernel.shape(),
                 [&](gpu::WarpSource& inner, unsigned index) -> std::unique_ptr<gpu::WarpSource> {
                   if (index != kernel.trace_.choice.warp)
                     return std::make_unique<SteppedWarp>(inner);
                   return std::make_unique<TracedWarp>(inner, kernel.as_written_.launch(),
                                                       kernel.text_, kernel.find_mapping_,
                                                       kernel.trace_);
                 });
    }
  };

  /// Runs all other blocks at full speed.
  class AnyBlock final : public gpu::BlockSource {
   public:
    AnyBlock(SteppedKernel& kernel, std::unique_ptr<gpu::BlockSource> usual)
        : kernel_(kernel), usual_(std::move(usual)) {}

    void start(std::uint64_t index, unsigned sm) override {
      const simt::Dim3 place = kernel_.as_written_.launch().place_of(index);
      chosen_ = place == kernel_.chosen_ ? std::make_unique<ChosenBlock>(kernel_) : nullptr;
      running().start(index, sm);
      if (chosen_) kernel_.note_place(*chosen_);
    }
    gpu::WarpSource& warp(unsigned index) override { return running().warp(index); }
    gpu::InstructionCounts take_counts() override {
      if (chosen_) kernel_.on_block_end_();
      return running().take_counts();
    }
    std::string describe_wait() const override { return running().describe_wait(); }

   private:
    gpu::BlockSource& running() const { return chosen_ ? *chosen_ : *usual_; }

    SteppedKernel& kernel_;
    std::unique_ptr<gpu::BlockSource> usual_;
    std::unique_ptr<gpu::BlockSource> chosen_;
  };

  void choose_registers() {
    std::set<std::string> written;
    for (std::uint32_t index = 0; index < kernel_.program->code.size(); ++index) {
      for (const std::string_view name : text_.of(kernel_, index).results) written.emplace(name);
    }
    for (std::string& name : trace_.choice.registers) {
      if (!written.contains(name) && !name.starts_with('%')) name.insert(0, 1, '%');
      if (!written.contains(name)) {
        const std::vector<std::string> known(written.begin(), written.end());
        throw InputError(trace_.choice.registers_named_at, "the kernel writes no register '{}'{}",
                         name, did_you_mean(name, known));
      }
      trace_.registers[name].name = name;
    }
  }

  void note_place(gpu::BlockSource& block) {
    const ptx::Warp& warp = *block.warp(trace_.choice.warp).interpreter();
    trace_.block = block.interpreter()->block_index();
    trace_.first_thread = warp.thread_index(0);
    trace_.last_thread = warp.thread_index(std::bit_width(warp.live_lanes() >> 1));
  }

  ptx::Kernel kernel_;
  gpu::PtxKernel as_written_;
  ptx::ModuleText text_;
  simt::Dim3 chosen_;
  FindMapping find_mapping_;
  WarpTrace& trace_;
  std::function<void()> on_block_end_;
};

}  // namespace

std::unique_ptr<gpu::KernelSource> step_through(const ptx::Launch& launch,
                                                gpu::KernelSource& source, FindMapping find_mapping,
                                                WarpTrace& trace,
                                                std::function<void()> on_block_end) {
  return std::make_unique<SteppedKernel>(launch, source, std::move(find_mapping), trace,
                                         std::move(on_block_end));
}

}  // namespace uvasim::inspect
