#include "tools/analysis/inspect/checks/kernel_notes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/ptx/inspect/barriers.hpp"
#include "sim/ptx/inspect/plain_names.hpp"
#include "sim/ptx/link/program.hpp"

namespace uvasim::inspect {
namespace {

std::string file_and_line(const std::string& path, std::uint32_t line) {
  return fmt::format("{}:{}", path.substr(path.rfind('/') + 1), line);
}

}  // namespace

KernelNotes::KernelNotes(const ptx::Kernel& kernel, ptx::ModuleText& text)
    : kernel_(kernel), notes_(kernel.program->code.size()) {
  for (const ptx::Instruction& instruction : kernel.program->code) {
    const bool is_barrier = instruction.effect == ptx::Effect::barrier;
    has_barriers_ = has_barriers_ || is_barrier;
    grows_stack_ = grows_stack_ || instruction.effect == ptx::Effect::grow_stack;
    if (instruction.effect == ptx::Effect::fence) {
      narrowest_fence_ = std::min(narrowest_fence_, instruction.mode.scope);
    }
    if (!is_barrier && !accesses_memory(instruction.effect)) continue;
    const ptx::Written& written = text.of(kernel, instruction.index);
    notes_[instruction.index] = {find_variable(written.variable, text), written.result_is_read,
                                 written.is_aligned_barrier,
                                 instruction.mode.vector > 1 && !written.is_vector};
  }
}

std::optional<KernelNotes::Variable> KernelNotes::find_variable(std::string_view name,
                                                                const ptx::ModuleText& text) const {
  if (name.empty()) return std::nullopt;
  const std::string plain = ptx::plain_name(std::string(name));
  const auto& shared = kernel_.program->shared_variables;
  const auto is_named = [&](const ptx::SharedVariable& variable) { return variable.name == name; };
  const ptx::Variable* global = text.find_variable(name);
  // Functions may each have a variable of one name.
  if (std::ranges::count_if(shared, is_named) + (global != nullptr ? 1 : 0) > 1)
    return std::nullopt;
  if (global != nullptr) return Variable{plain, false, global->offset, global->bytes};
  const auto found = std::ranges::find_if(shared, is_named);
  if (found != shared.end()) return Variable{plain, true, found->offset, found->bytes};
  return Variable{plain, true, kernel_.program->dynamic_shared_offset};
}

bool KernelNotes::lies_past(std::uint32_t barrier, std::uint32_t instruction) {
  std::vector<bool>& past = past_[barrier];
  if (past.empty()) past = ptx::instructions_past(kernel_, barrier);
  return past[instruction];
}

std::string KernelNotes::line_of(std::uint32_t instruction) const {
  const ptx::Line line = kernel_.line_of(instruction);
  return line.source_file.empty() ? file_and_line(line.ptx.file->name, line.ptx.line)
                                  : file_and_line(line.source_file, line.source_line);
}

std::string KernelNotes::locate(std::uint32_t instruction) const {
  const ptx::Line line = kernel_.line_of(instruction);
  if (line.source_file.empty()) return line_of(instruction);
  return fmt::format("{} (PTX line {})", line_of(instruction), line.ptx.line);
}

std::string KernelNotes::describe_shared(std::uint64_t offset) const {
  const ptx::Program& program = *kernel_.program;
  for (const ptx::SharedVariable& variable : program.shared_variables) {
    if (offset - variable.offset >= variable.bytes) continue;
    return fmt::format("offset {} of shared variable '{}'", offset - variable.offset,
                       ptx::plain_name(variable.name));
  }
  if (offset < program.dynamic_shared_offset)
    return fmt::format("offset {} of shared memory", offset);
  return fmt::format("offset {} of dynamic shared memory", offset - program.dynamic_shared_offset);
}

}  // namespace uvasim::inspect
