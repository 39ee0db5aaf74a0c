#include "tools/analysis/inspect/views/stepped_warp.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "sim/base/lookup.hpp"
#include "sim/ptx/link/program.hpp"

namespace uvasim::inspect {
namespace {

using ptx::Effect;

ptx::Type type_of_result(const ptx::Instruction& instruction, ptx::Location result) {
  if (result.width == ptx::Width::predicate) return ptx::Type::pred;
  const ptx::Type type = instruction.mode.type;
  const bool is_wide = result.width == ptx::Width::double_word;
  if (is_wide == (bytes_of(type) == 8) && type != ptx::Type::pred) return type;
  if (is_signed(type)) return is_wide ? ptx::Type::s64 : ptx::Type::s32;
  return is_wide ? ptx::Type::u64 : ptx::Type::u32;
}

bool is_branch(const ptx::Instruction& instruction) {
  return instruction.effect == Effect::branch || instruction.effect == Effect::indexed_branch;
}

/// Parameters and the arguments of calls are registers on the chip.
bool touches_memory(const ptx::Instruction& instruction) {
  const ptx::StateSpace space = instruction.mode.space;
  return accesses_memory(instruction.effect) && space != ptx::StateSpace::param &&
         space != ptx::StateSpace::argument && space != ptx::StateSpace::constant;
}

/// The others' results are temporaries.
bool ends_statement(const ptx::Program& program, std::uint32_t instruction) {
  if (instruction + 1 == program.origins.size()) return true;
  const ptx::Position own = program.origins[instruction].position;
  const ptx::Position next = program.origins[instruction + 1].position;
  return own.line != next.line || own.column != next.column;
}

}  // namespace

TracedWarp::TracedWarp(gpu::WarpSource& inner, const ptx::Launch& launch, ptx::ModuleText& text,
                       FindMapping find_mapping, WarpTrace& trace)
    : SteppedWarp(inner),
      launch_(launch),
      text_(text),
      find_mapping_(std::move(find_mapping)),
      trace_(trace) {
  company_.fill(simt::all_lanes);
}

gpu::TimedRun TracedWarp::next_run() {
  const gpu::TimedRun run = SteppedWarp::next_run();
  trace_.has_finished = run.stop == simt::Stop::finished;
  return run;
}

ptx::Run TracedWarp::step(ptx::Warp& warp) {
  const ptx::Path before = warp.paths().current();
  read_results_if(
      [&](const Awaited& each) { return !each.is_load && (each.lanes & before.lanes) != 0; });
  const ptx::Instruction& instruction = launch_.kernel->program->code[before.pc];
  current_ = {.live = warp.live_lanes(),
              .path = before.lanes,
              .active = lanes_executing(warp, instruction)};
  const ptx::Run run = warp.step(this);
  if (run.stop == simt::Stop::awaiting_data) return run;

  const simt::LaneMask active = current_.active;
  const bool is_late = run.stop != simt::Stop::branch ||
                       warp.paths().current().state == ptx::Path::State::at_collective;
  // A statement such as a printf is several instructions, of which one counts.
  const std::vector<std::uint32_t>& counts = launch_.kernel->program->written_before;
  const bool is_counted = counts[before.pc + 1] > counts[before.pc];
  if (is_counted) count(instruction, warp.paths().current(), run.stop);
  current_.number = std::max<std::uint64_t>(trace_.totals.instructions, 1);
  std::optional<std::size_t> kept;
  if (is_counted || (touches_memory(instruction) && active != 0)) {
    last_kept_ = kept = keep(std::move(current_), instruction);
    has_looped_ = is_branch(instruction) && warp.paths().current().pc <= before.pc;
  }

  if (trace_.next_step || run.stop == simt::Stop::fault || active == 0) return run;
  const Awaited results{&instruction, active, before.frame.depth, kept,
                        run.stop == simt::Stop::memory};
  is_late ? awaited_.push_back(results) : read_results(results);
  return run;
}

void TracedWarp::count(const ptx::Instruction& instruction, const ptx::Path& after,
                       simt::Stop stop) {
  const simt::LaneMask path = current_.path;
  if (instruction.effect == Effect::branch && current_.active != path)
    current_.parting = current_.active;
  if (instruction.effect == Effect::indexed_branch) current_.parting = path & ~after.lanes;
  if (current_.parting != 0 && instruction.join != ptx::no_instruction) {
    const ptx::Line join = launch_.kernel->line_of(instruction.join);
    current_.join_line = join.ptx.line;
    current_.join_source_line = join.source_line;
  }
  current_.waits = stop == simt::Stop::barrier || after.state == ptx::Path::State::at_collective;
  current_.reconverges = (path & ~company_[std::countr_zero(path)]) != 0;
  current_.changes_path = (path & std::exchange(last_path_, path)) == 0;
  for_each_bit(path, [&](unsigned lane) { company_[lane] = path; });

  WarpTotals& totals = trace_.totals;
  ++totals.instructions;
  totals.thread_instructions += static_cast<unsigned>(std::popcount(path));
  totals.divergent_branches += current_.parting != 0 ? 1 : 0;
}

bool TracedWarp::is_shown(WarpStep& step, const ptx::Instruction& instruction) const {
  switch (trace_.choice.show) {
    case Show::memory: return touches_memory(instruction) && step.active != 0;
    case Show::branches:
      return (is_branch(instruction) && instruction.guarded) || step.parting != 0 ||
             step.reconverges || step.changes_path || step.waits;
    case Show::source:
      if (last_kept_ && step.source_line == 0) {  // the compiler's own work
        step.source_file = trace_.steps.back().source_file;
        step.source_line = trace_.steps.back().source_line;
      }
      step.starts_row = !last_kept_ || has_looped_ || step.source_line == 0 ||
                        step.path != trace_.steps.back().path ||
                        step.source_line != trace_.steps.back().source_line ||
                        step.source_file != trace_.steps.back().source_file;
      return true;
    default: return true;
  }
}

std::optional<std::size_t> TracedWarp::keep(WarpStep step, const ptx::Instruction& instruction) {
  if (step.number < trace_.choice.first_step || trace_.next_step) return std::nullopt;
  const ptx::Line line = launch_.kernel->line_of(instruction.index);
  step.ptx_line = line.ptx.line;
  step.source_file = line.source_file;
  step.source_line = line.source_line;
  if (!is_shown(step, instruction)) return std::nullopt;
  if (step.starts_row && rows_++ == trace_.choice.rows) {
    trace_.next_step = step.number;
    return std::nullopt;
  }
  step.text = text_.spelling_of(*launch_.kernel, instruction.index);
  trace_.steps.push_back(std::move(step));
  return trace_.steps.size() - 1;
}

void TracedWarp::on_shared_access(const ptx::SharedAccess& shared) {
  simt::MemoryAccess access{.space = simt::Space::shared,
                            .kind = shared.is_atomic  ? simt::AccessKind::atomic
                                    : shared.is_store ? simt::AccessKind::store
                                                      : simt::AccessKind::load,
                            .lane_bytes = static_cast<std::uint8_t>(shared.lane_bytes),
                            .lanes = shared.lanes};
  std::ranges::copy(shared.offsets, access.addresses.begin());
  note_access(access, current_);
}

bool TracedWarp::begin_access(simt::MemoryAccess& access) {
  const bool has_begun = ForwardingWarp::begin_access(access);
  if (has_begun) note_access(access, last_kept_ ? trace_.steps[*last_kept_] : current_);
  if (has_begun && access.space == simt::Space::global && access.returns_data()) return true;
  read_results_if(
      [&](const Awaited& each) { return each.instruction->index == access.instruction; });
  return has_begun;
}

void TracedWarp::finish_access(const simt::MemoryAccess& access) {
  ForwardingWarp::finish_access(access);
  read_results_if([&](const Awaited& each) {
    return each.instruction->index == access.instruction && (each.lanes & access.lanes) != 0;
  });
}

void TracedWarp::note_access(const simt::MemoryAccess& access, WarpStep& step) {
  if (access.lanes == 0) return;
  const AccessShape& shape = step.access.emplace(shape_of(access, launch_, find_mapping_));
  WarpTotals& totals = trace_.totals;
  totals.global_accesses += access.space == simt::Space::global ? 1 : 0;
  totals.shared_accesses += access.space == simt::Space::shared ? 1 : 0;
  totals.sectors += shape.sectors;
  totals.shared_passes += shape.passes;
}

template <class Test>
void TracedWarp::read_results_if(Test is_ready) {
  for (const Awaited& each : awaited_) {
    if (is_ready(each)) read_results(each);
  }
  std::erase_if(awaited_, is_ready);
}

void TracedWarp::read_results(const Awaited& step) {
  const ptx::Instruction& instruction = *step.instruction;
  const auto& names = text_.of(*launch_.kernel, instruction.index).results;
  const std::span<const ptx::Location> places =
      instruction.lists != nullptr
          ? std::span<const ptx::Location>(instruction.lists->results)
          : std::span(instruction.results.data(), instruction.result_count);
  if (places.size() < names.size() || !ends_statement(*launch_.kernel->program, instruction.index))
    return;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const ptx::Location place = places[index];
    RegisterValue value{std::string(names[index]), type_of_result(instruction, place), step.lanes,
                        read_operand(*interpreter(), step.depth, place)};
    if (RegisterValue* whole = find_in(trace_.registers, value.name)) {
      whole->type = value.type;
      whole->lanes |= value.lanes;
      for_each_bit(value.lanes, [&](unsigned lane) { whole->bits[lane] = value.bits[lane]; });
    }
    if (step.kept && value.name != "_")
      trace_.steps[*step.kept].results.push_back(std::move(value));
  }
}

}  // namespace uvasim::inspect
