#include "tests/models/gpu/scripted_gpu.hpp"

#include <deque>
#include <utility>

#include "sim/transport/task_group.hpp"
#include "tests/models/lab.hpp"

namespace uvasim::testing {
namespace {

struct ScriptedBarrier {
  std::uint32_t all = 0;
  std::uint32_t waiting = 0;
};

class ScriptedWarp : public gpu::WarpSource {
 public:
  ScriptedWarp(const Script& script, Clocks& clocks, ScriptedBarrier& barrier, unsigned index)
      : script_(script), clocks_(clocks), barrier_(barrier), bit_(1U << index) {}

  gpu::TimedRun next_run() override {
    if ((barrier_.waiting & bit_) != 0) return {.stop = simt::Stop::blocked};
    if (next_ == script_.runs.size()) return {.stop = simt::Stop::finished};
    const Script::Run& run = script_.runs[next_++];
    return {run.ops, run.passes.data(), run.stop};
  }
  bool begin_access(simt::MemoryAccess& access) override {
    const Script::Run& run = script_.runs[next_ - 1];
    access = {.bypasses_l1 = run.bypasses_l1, .lanes = simt::all_lanes};
    access.addresses.fill(run.address);
    return true;
  }
  std::uint32_t synchronize() override {
    barrier_.waiting |= bit_;
    return barrier_.waiting == barrier_.all ? std::exchange(barrier_.waiting, 0) : 0;
  }
  void read_clock(std::uint64_t cycle, std::uint64_t /*nanoseconds*/) override {
    clocks_.push_back(static_cast<Cycle>(cycle));
  }

  void defer(const simt::MemoryAccess& /*access*/) override {}
  void finish_access(const simt::MemoryAccess& /*access*/) override {}
  std::optional<simt::Scope> fence_scope() const override { return simt::Scope::gpu; }
  std::uint32_t sleep_nanoseconds() const override { return 0; }
  Fault fault() const override { return {}; }
  std::string locate(std::uint32_t /*instruction*/, unsigned /*lane*/) const override { return ""; }

 private:
  const Script& script_;
  Clocks& clocks_;
  ScriptedBarrier& barrier_;
  std::uint32_t bit_;
  std::size_t next_ = 0;
};

class ScriptedBlock : public gpu::BlockSource {
 public:
  explicit ScriptedBlock(ScriptedKernel& kernel) : kernel_(kernel) {}

  void start(std::uint64_t index, unsigned sm) override {
    BlockRecord& record = kernel_.blocks.at(index);
    record = {sm, std::vector<Clocks>(kernel_.scripts.size())};
    warps_.clear();
    for (unsigned warp = 0; warp < kernel_.scripts.size(); ++warp) {
      warps_.emplace_back(kernel_.scripts[warp], record.warps[warp], barrier_, warp);
      barrier_.all |= 1U << warp;
    }
  }
  gpu::WarpSource& warp(unsigned index) override { return warps_[index]; }
  gpu::InstructionCounts take_counts() override { return {}; }
  std::string describe_wait() const override { return ""; }

 private:
  ScriptedKernel& kernel_;
  ScriptedBarrier barrier_;
  std::deque<ScriptedWarp> warps_;
};

}  // namespace

Script& Script::compute(simt::OpClass op_class, int count, Register result, Register operand) {
  while (count-- > 0) runs.back().ops.push_back({op_class, result, {operand}});
  return *this;
}

Script& Script::load_shared(Register result, std::uint8_t passes) {
  runs.back().passes.push_back(passes);
  return compute(simt::OpClass::shared_memory, 1, result);
}

Script& Script::load(Register result, std::uint64_t address, bool bypasses_l1) {
  runs.back().address = address;
  runs.back().bypasses_l1 = bypasses_l1;
  return end_run(simt::Stop::memory, result, simt::no_source);
}

Script& Script::barrier(Register operand) {
  return end_run(simt::Stop::barrier, simt::no_result, operand);
}

Script& Script::clock(Register operand) {
  return end_run(simt::Stop::clock, simt::no_result, operand);
}

Script& Script::end_run(simt::Stop stop, Register result, Register operand) {
  compute(simt::OpClass::event, 1, result, operand);
  runs.back().stop = stop;
  runs.emplace_back();
  return *this;
}

ScriptedKernel::ScriptedKernel(std::vector<Script> warps, std::uint64_t block_count,
                               std::uint64_t shared_bytes)
    : scripts(std::move(warps)),
      blocks(block_count),
      shape_{.name = "scripted",
             .blocks = block_count,
             .block_threads = static_cast<std::uint32_t>(scripts.size()) * simt::warp_size,
             .thread_registers = 16,
             .shared_bytes = shared_bytes,
             .timing_registers = 16} {}

std::unique_ptr<gpu::BlockSource> ScriptedKernel::make_block() {
  return std::make_unique<ScriptedBlock>(*this);
}

gpu::GpuSettings plain_gpu() {
  gpu::GpuSettings settings{.sms = 1, .clock = {1e9}};
  settings.sm.schedulers = 1;
  settings.l1_cache.latency = Latency::of_cycles(30);
  settings.l2_cache.latency = Latency::of_cycles(200);
  settings.memory = {.bandwidth = {32e9},
                     .efficiency = 1,
                     .latency = Latency::of_cycles(300),
                     .channels = 1,
                     .burst_size = 32};
  settings.l1_tlb.latency = Latency::of_cycles(0);
  settings.l2_tlb.latency = Latency::of_cycles(50);
  return settings;
}

std::vector<Statistic> run_kernels(const gpu::GpuSettings& settings,
                                   const std::vector<ScriptedKernel*>& kernels, Fidelity fidelity) {
  constexpr PhysicalAddress bar{TiB};
  testing::Lab environment({.fidelity = fidelity});
  gpu::Gpu gpu("gpu", {environment, "gpu"}, settings,
               {.bar = bar, .links = {{"PCIe", settings.link}}});
  gpu.bus.out(0).socket.bind(gpu.in(0).socket);
  PageTable table(0, gpu.memory.storage, gpu.memory.table_frames);
  table.map({0}, bar, 64 * MiB, 2 * MiB);

  TaskGroup tasks(environment.events);
  for (ScriptedKernel* kernel : kernels) tasks.spawn(gpu.compute.run(*kernel, table));
  environment.run();
  return environment.statistics.snapshot();
}

}  // namespace uvasim::testing
