#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/hardware/gpu/kernels/forwarding_sources.hpp"
#include "sim/ptx/inspect/module_text.hpp"
#include "tools/analysis/inspect/views/access_shape.hpp"

namespace uvasim::inspect {

/// Runs a warp of a kernel that is linked as written, an instruction at a time.
class SteppedWarp : public gpu::ForwardingWarp {
 public:
  using ForwardingWarp::ForwardingWarp;

  gpu::TimedRun next_run() override {
    ptx::Warp& warp = *interpreter();
    const ptx::Run run = warp.prepare() ? step(warp) : warp.run(nullptr);
    return {.stop = run.stop, .begin = run.begin, .end = run.end};
  }

 protected:
  virtual ptx::Run step(ptx::Warp& warp) { return warp.step(nullptr); }
};

/// Also writes down what it does.
class TracedWarp final : public SteppedWarp, private ptx::SharedObserver {
 public:
  TracedWarp(gpu::WarpSource& inner, const ptx::Launch& launch, ptx::ModuleText& text,
             FindMapping find_mapping, WarpTrace& trace);

  gpu::TimedRun next_run() override;
  bool begin_access(simt::MemoryAccess& access) override;
  void finish_access(const simt::MemoryAccess& access) override;

 private:
  /// A step whose registers are written after it.
  struct Awaited {
    const ptx::Instruction* instruction = nullptr;
    simt::LaneMask lanes = 0;
    unsigned depth = 0;
    std::optional<std::size_t> kept;  // its place in the trace
    bool is_load = false;             // or else they are there when the lanes go on
  };

  ptx::Run step(ptx::Warp& warp) override;
  void on_shared_access(const ptx::SharedAccess& access) override;

  /// Adds the current step to the totals, and to it what became of its path.
  void count(const ptx::Instruction& instruction, const ptx::Path& after, simt::Stop stop);
  void note_access(const simt::MemoryAccess& access, WarpStep& step);
  bool is_shown(WarpStep& step, const ptx::Instruction& instruction) const;
  std::optional<std::size_t> keep(WarpStep step, const ptx::Instruction& instruction);
  template <class Test>
  void read_results_if(Test is_ready);
  void read_results(const Awaited& step);

  const ptx::Launch& launch_;
  ptx::ModuleText& text_;
  FindMapping find_mapping_;
  WarpTrace& trace_;

  WarpStep current_;
  std::optional<std::size_t> last_kept_;  // if the last step was
  std::uint64_t rows_ = 0;
  bool has_looped_ = false;
  simt::LaneMask last_path_ = simt::all_lanes;
  simt::PerLane<simt::LaneMask> company_;  // the path that each lane last ran on
  std::vector<Awaited> awaited_;
};

}  // namespace uvasim::inspect
