#include "tools/analysis/inspect/views/occupancy.hpp"

#include <fmt/format.h>

#include "models/hardware/gpu/settings/gpu_settings.hpp"
#include "models/machine/simulation.hpp"
#include "sim/formats/scenario/workload/modules.hpp"
#include "sim/host/files.hpp"
#include "sim/ptx/inspect/barriers.hpp"
#include "sim/ptx/inspect/plain_names.hpp"
#include "tools/analysis/inspect/views/launches.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/counts.hpp"
#include "tools/uvasim/outputs.hpp"

namespace uvasim::cli::occupancy {
namespace {

constexpr std::uint32_t usual_threads = 256;
constexpr std::uint32_t usual_registers = 32;

const Option kernel_option{"--kernel", "NAME", "Which kernel, or which step of a scenario"};
const Option threads_option{"--threads", "N", "Threads in a block; default the launch's, or 256"};
const Option registers_option{"--registers", "N",
                              "Registers of a thread; default an estimate, or 32 without a kernel"};
const Option shared_option{"--shared", "BYTES", "Shared memory of a block, besides the static"};
const Option barriers_option{"--barriers", "N", "Barriers that a block uses"};
const Option device_option{"--device", "GPU", "Which of the platform's GPUs", PathUse::none,
                           suggest_gpus};

/// The machine, and the launch that the options then change. It may lack a kernel.
struct Subject {
  scenario::Scenario scenario;
  std::optional<scenario::Launch> launch;
  const ptx::Kernel* kernel = nullptr;
};

Subject open_subject(const Arguments& arguments) {
  const std::optional<Word> name = arguments.last(kernel_option);
  const Word* operand = arguments.operands.empty() ? nullptr : &arguments.operands.front();
  const bool is_module = operand != nullptr && has_extension(operand->text, {".ptx", ".cu"});
  Subject subject{operand != nullptr && !is_module
                      ? load(arguments)
                      : scenario::load_machine(load_options(arguments), settings_catalogue())};
  if (operand == nullptr) {
    if (name) name->fail("--kernel needs a scenario or a module to look in");
    return subject;
  }
  if (is_module) {
    scenario::Documents documents;
    scenario::Modules modules;
    modules.load(documents.argument("FILE", operand->text).scalar());
    subject.scenario.modules = modules.all();
  }
  if (auto found = inspect::find_launch(subject.scenario, name ? name->text : "1")) {
    subject.launch = std::move(found->launch);
  }
  subject.kernel = subject.launch
                       ? subject.launch->kernel
                       : &inspect::find_kernel(subject.scenario.modules,
                                               name ? std::optional(name->text) : std::nullopt,
                                               name ? name->where : operand->where);
  subject.kernel->require_supported();
  return subject;
}

const scenario::Node& choose_gpu(const Subject& subject, const Arguments& arguments) {
  const scenario::Platform& platform = subject.scenario.platform;
  const std::optional<Word> name = arguments.last(device_option);
  if (!name && subject.launch) return platform.nodes[subject.launch->device];
  std::vector<std::string> known;
  for (const scenario::NodeIndex gpu : platform.nodes_of(scenario::NodeType::gpu)) {
    if (!name || platform.nodes[gpu].name == name->text) return platform.nodes[gpu];
    known.push_back(platform.nodes[gpu].name);
  }
  if (known.empty()) {
    const Word named = arguments.last(platform_option).value_or(Word{});
    named.fail("the platform {} has no GPU", platform.name);
  }
  name->fail("unknown GPU '{}'{}", name->text, scenario::suggest_one_of(name->text, known));
}

std::uint32_t blocks_of(const std::optional<simt::Dim3>& cluster) {
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
      cluster.value_or(simt::Dim3{}).volume(), 1, simt::max_cluster_blocks));
}

void describe_kernel(const ptx::Kernel& kernel, inspect::OccupancyQuestion& question) {
  question.kernel.name = ptx::plain_name(kernel.name);
  question.kernel.thread_registers = kernel.estimated_registers;
  question.kernel.shared_bytes = kernel.static_shared_bytes;
  question.kernel.barriers = ptx::barriers_used(kernel);
  question.kernel.cluster_blocks = blocks_of(kernel.required_cluster);
  const auto allowed = [](std::uint64_t threads) {
    return static_cast<std::uint32_t>(
        std::clamp<std::uint64_t>(threads, 1, simt::max_block_threads));
  };
  if (kernel.max_threads) question.most_threads = allowed(*kernel.max_threads);
  if (kernel.required_block) {
    question.fewest_threads = question.most_threads = question.kernel.block_threads =
        allowed(kernel.required_block->volume());
  }
}

inspect::OccupancyQuestion read_question(const Arguments& arguments) {
  const Subject subject = open_subject(arguments);
  const scenario::Node& node = choose_gpu(subject, arguments);
  const auto gpu = read_settings<gpu::GpuSettings>(node.settings);
  inspect::OccupancyQuestion question{
      fmt::format("{} of {}", node.name, subject.scenario.platform.name),
      gpu::ClusterGroups(gpu),
      gpu.sm,
      {.block_threads = usual_threads, .thread_registers = usual_registers}};
  gpu::KernelShape& shape = question.kernel;
  if (subject.kernel != nullptr) describe_kernel(*subject.kernel, question);

  std::optional<std::uint64_t> threads =
      read_count(arguments, threads_option, 1, question.most_threads);
  std::optional<std::uint64_t> registers = read_count(arguments, registers_option, 1, 4096);
  std::optional<std::uint64_t> shared = read_count(arguments, shared_option, 0, TiB);
  if (const auto& launch = subject.launch) {
    if (!threads) {
      shape.blocks = launch->grid.volume();
      threads = launch->block.volume();
    }
    if (launch->cluster) shape.cluster_blocks = blocks_of(launch->cluster);
    if (!registers) registers = launch->registers;
    if (!shared) shared = std::min(launch->dynamic_shared, TiB);
  }
  if (threads && (*threads == 0 || *threads > question.most_threads)) {
    arguments.operands.front().fail("the launch has {} threads in a block, and may have 1 to {}",
                                    *threads, question.most_threads);
  }
  shape.block_threads = static_cast<std::uint32_t>(
      threads.value_or(std::min(shape.block_threads, question.most_threads)));
  shape.thread_registers = static_cast<std::uint32_t>(registers.value_or(shape.thread_registers));
  shape.shared_bytes += shared.value_or(0);
  shape.barriers = static_cast<std::uint32_t>(
      read_count(arguments, barriers_option, 0, 16).value_or(shape.barriers));
  question.registers_are_estimated = subject.kernel != nullptr && !registers;
  return question;
}

ExitStatus run(const Arguments& arguments) {
  const Outputs outputs(arguments);
  const inspect::OccupancyQuestion question = read_question(arguments);
  outputs.write(inspect::occupancy_page(question),
                [&](std::ostream& out) { write_json(out, question); });
  return ExitStatus::done;
}

const CommandRegistration registration(
    Purpose::look_closer,
    {"occupancy",
     "Say how many blocks and warps an SM holds, and what limits them",
     {{"SCENARIO", "a scenario, or a .cu or .ptx file; without one, the options' numbers", false,
       PathUse::read, suggest_workloads}},
     {kernel_option, threads_option, registers_option, shared_option, barriers_option,
      device_option, platform_option, design_option, set_option, json_option, report_option},
     run});

}  // namespace
}  // namespace uvasim::cli::occupancy
