#include "tools/analysis/profile/kernel_account.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <filesystem>
#include <map>

#include "models/hardware/gpu/kernels/bank_conflicts.hpp"
#include "sim/ptx/link/program.hpp"
#include "tools/analysis/report/source_lines.hpp"

namespace uvasim::profile {

KernelAccount::KernelAccount(std::string name, const ptx::Kernel* ptx,
                             const ptx::TimingProgram* as_issued)
    : cost{std::move(name)}, timing(as_issued) {
  if (ptx == nullptr) return;
  kernel = *ptx;
  cost.ptx_file = std::filesystem::path(ptx->where.file->name).filename();
  const auto count = static_cast<std::uint32_t>(ptx->program->origins.size());
  const std::span<const simt::TimingOp> ops = timing->ops(0, count);
  instructions.resize(count + 1);
  first_op = ops.data();
  cycles.resize(ops.size());
  passes.resize(ops.size());
}

// The SMs have pointers into these, so they stay where they are.
void KernelAccount::reset() {
  cost.use = {};
  std::ranges::fill(instructions, Instruction{});
  std::ranges::fill(cycles, 0);
  std::ranges::fill(passes, 0);
}

report::KernelCost KernelAccount::finish() const {
  report::KernelCost total = cost;
  if (!kernel) return total;
  const std::vector<std::uint32_t>& written = kernel->program->written_before;
  const report::TextLines ptx_text(kernel->where.file->text);

  std::map<std::uint32_t, report::LineCost> lines;
  std::int64_t runs = 0;
  for (std::uint32_t index = 0; index + 1 < instructions.size(); ++index) {
    runs += instructions[index].runs;
    if (runs == 0) continue;
    const ptx::Line where = kernel->line_of(index);
    report::LineCost& line = lines[where.ptx.line];
    line.ptx_line = where.ptx.line;
    line.text = boost::trim_copy(ptx_text.at(where.ptx.line));
    line.source_file = where.source_file;
    line.source_line = where.source_line;
    line.instructions += static_cast<std::uint64_t>(runs) * (written[index + 1] - written[index]);
    line.sectors += instructions[index].sectors;
    for (const simt::TimingOp& op : timing->ops(index, index + 1)) {
      line.cycles += cycles[index_of(&op)];
      const std::uint64_t taken = passes[index_of(&op)];
      const std::uint64_t fewest = static_cast<std::uint64_t>(runs) *
                                   std::max(1U, timing->shared_lane_bytes(index) / gpu::bank_bytes);
      line.bank_conflicts += taken - std::min(taken, fewest);
      total.use.shared_passes += taken;
    }
  }
  report::SourceLines sources(kernel->where.file->name);
  for (auto& entry : lines) {
    const report::LineCost& line = total.lines.emplace_back(std::move(entry.second));
    if (line.source_file.empty()) continue;
    total.source[{line.source_file, line.source_line}] =
        sources.at(line.source_file, line.source_line);
  }
  return total;
}

}  // namespace uvasim::profile
