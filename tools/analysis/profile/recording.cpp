#include "tools/analysis/profile/recording.hpp"

#include <algorithm>

#include "models/hardware/gpu/settings/gpu_settings.hpp"
#include "sim/formats/scenario/scenario.hpp"
#include "sim/ptx/block.hpp"

namespace uvasim::profile {
namespace {

constexpr std::int64_t most_intervals = 512;
constexpr std::size_t most_kernels = 1000;

report::Topology topology_of(const scenario::Platform& platform) {
  report::Topology topology;
  for (const scenario::Node& node : platform.nodes) {
    topology.nodes.push_back(
        {node.name, node.kind, node.parent ? platform.nodes[*node.parent].name : ""});
  }
  for (const scenario::DirectLink& link : platform.links) {
    topology.direct_links.push_back({link.name});
    for (const scenario::NodeIndex node : link.between) {
      topology.direct_links.back().between.push_back(platform.nodes[node].name);
    }
  }
  return topology;
}

}  // namespace

Recording::Recording(const driver::ObservedRun& observed)
    : run(observed),
      spans(run),
      counters(run.environment, run.machine),
      residency(run.driver),
      buffers(run) {
  run.environment.events.set_sampler([this] { return sample(); });
  run.environment.statistics.watch_resets([this] { counters.read(); }, [this] { end_warm_up(); });
}

// The run's length is not known, so intervals grow to keep their number bounded.
Time Recording::sample() {
  counters.read();
  if (paging_under_way_ > 0) residency.note_change();
  residency.read();
  const Time now = run.environment.events.now();
  for (; now / interval_ >= most_intervals; interval_ *= 2) {
    counters.halve();
    residency.halve();
  }
  const std::int64_t intervals = now / interval_ + 1;
  counters.extend_to(static_cast<std::size_t>(intervals));
  residency.extend_to(static_cast<std::size_t>(intervals));
  return intervals * interval_;
}

void Recording::end_warm_up() {
  counters.start_afresh();
  overlap_ = {};
  last_activity_ = run.environment.events.now();
  buffers.reset();
  for (KernelAccount& account : kernels_) account.reset();
}

KernelAccount& Recording::account_of(const driver::StartingKernel& kernel,
                                     const std::string& name) {
  const ptx::Kernel* ptx = kernel.launch != nullptr ? kernel.launch->kernel : nullptr;
  const gpu::GpuSettings& gpu = run.driver.hardware.kernels(kernel.device)->gpu_settings();
  std::pair key(name, ptx != nullptr ? &ptx->timing(gpu.op_timings()) : nullptr);
  if (kernels_.size() >= most_kernels && !kernels_by_name_.contains(key)) {
    key = {"all the others", nullptr};
    ptx = nullptr;
  }
  KernelAccount*& account = kernels_by_name_[key];
  if (account == nullptr) account = &kernels_.emplace_back(key.first, ptx, key.second);
  account->cost.sms = gpu.sms;
  return *account;
}

void Recording::note_activity(Activity activity, int step) {
  using enum Activity;
  const Time now = run.environment.events.now();
  const Time elapsed = now - std::exchange(last_activity_, now);
  if (kernels_under_way_ > 0 && copies_under_way_ > 0) overlap_ += elapsed;
  if (activity == kernel) kernels_under_way_ += step;
  if (is_paging(activity)) paging_under_way_ += step;
  if (is_copy(activity) && activity != copy_within_device) copies_under_way_ += step;
  residency.note_change();
  spans.note_activity(activity, step);
}

report::Profile Recording::finish(const Result& result) {
  residency.note_change();
  sample();
  report::Profile profile{.timeline = {.series = counters.take(), .interval = interval_},
                          .topology = topology_of(run.scenario.platform),
                          .overlap = overlap_,
                          .processors = {run.driver.hardware.name_of(std::nullopt)},
                          .residencies = residency.take(),
                          .has_more_residencies = residency.has_left_out()};
  for (const Device* device : run.driver.hardware.devices) {
    profile.processors.push_back(device->node_name);
  }
  spans.finish(result, profile.timeline);
  buffers.finish(profile);
  for (const KernelAccount& account : kernels_) profile.kernels.push_back(account.finish());
  std::erase_if(profile.kernels, [](const report::KernelCost& kernel) {
    return kernel.use.launches == 0 && kernel.use.warp_instructions == 0;
  });
  std::ranges::stable_sort(profile.kernels,
                           [](const auto& a, const auto& b) { return a.use.time > b.use.time; });
  return profile;
}

}  // namespace uvasim::profile
