#include "tools/analysis/inspect/follow_warp.hpp"

#include "models/driver/driver.hpp"
#include "models/machine/simulation.hpp"
#include "sim/ptx/inspect/plain_names.hpp"
#include "tools/analysis/inspect/views/stepped_kernel.hpp"

namespace uvasim::inspect {
namespace {

class WarpFollower final : public driver::Observer {
 public:
  WarpFollower(LaunchChoice launch, WarpChoice warp)
      : launch_(std::move(launch)), trace_{std::move(warp)} {}

  FollowedWarp conclude(const Result& result) {
    if (refusal_) throw InputError(*refusal_);
    FollowedWarp followed;
    if (!has_stopped_) followed.problems.faults = result.faults;
    if (trace_.totals.instructions > 0) followed.trace = std::move(trace_);
    return followed;
  }

 private:
  void on_start(const driver::ObservedRun& run) override {
    driver_ = &run.driver;
    runs_program_ = run.scenario.program.has_value();
  }

  std::unique_ptr<gpu::KernelSource> watch_kernel(const driver::StartingKernel& kernel,
                                                  gpu::KernelSource& source) override {
    if (kernel.launch == nullptr) return nullptr;
    const bool is_named =
        launch_.kernel.empty() || ptx::is_name_of(launch_.kernel, kernel.launch->kernel->name);
    if (!is_named || started_++ != launch_.earlier) return nullptr;
    trace_.device = driver_->hardware.name_of(kernel.device);
    try {
      return step_through(
          *kernel.launch, source,
          [this, kernel](std::uint64_t address) { return find_mapping(kernel, {address}); }, trace_,
          [this] {
            if (trace_.has_finished && !may_fault_) stop();
          });
    } catch (const InputError& error) {
      refusal_ = error;
      stop();
      return nullptr;
    }
  }

  Mapping find_mapping(const driver::StartingKernel& kernel, VirtualAddress address) {
    driver::MemoryManager& memory = driver_->processes[kernel.process].memory;
    const auto page = memory.tables().of(kernel.device).look_up(address);
    const auto place = memory.spaces().find({kernel.device, address});
    may_fault_ = may_fault_ || !page;
    if (!place) return {};
    const driver::Allocation& buffer = *place->allocation;
    return {buffer.name(), address.value - place->offset,
            page ? page->page_size() : buffer.page_size};
  }

  void stop() {
    if (runs_program_) return;  // it waits for its work, so it must run to its end
    has_stopped_ = true;
    driver_->context.events().stop();
  }

  LaunchChoice launch_;
  WarpTrace trace_;
  driver::Driver* driver_ = nullptr;
  bool runs_program_ = false;
  std::uint64_t started_ = 0;
  bool may_fault_ = false;  // then the run goes on, to say how
  bool has_stopped_ = false;
  std::optional<InputError> refusal_;
};

}  // namespace

FollowedWarp follow_warp(const scenario::Scenario& scenario, const LaunchChoice& launch,
                         const WarpChoice& warp) {
  WarpFollower follower(launch, warp);
  return follower.conclude(simulate(scenario, {.functional = true, .observers = {&follower}}));
}

}  // namespace uvasim::inspect
