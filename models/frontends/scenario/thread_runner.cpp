#include "models/frontends/scenario/thread_runner.hpp"

#include <fmt/format.h>

#include <utility>

#include "models/hardware/common/machine_fault.hpp"

namespace uvasim::frontend {

namespace {

std::string advice_for(const Remedy& remedy) {
  return remedy.kind == Remedy::Kind::give_direction ? "; add `kind: " + remedy.direction + "`"
                                                     : " without `peer` or `register`";
}

}  // namespace

ThreadRunner::ThreadRunner(const Context& context, Workload& workload, std::uint32_t thread)
    : events_(context.events()),
      workload_(workload),
      buffers_(workload.buffers),
      log_(workload.log),
      thread_(thread),
      process_(workload.scenario.threads[thread].process),
      host_(workload.processes[process_], thread),
      seeds_(context.seed() + thread) {}

Task<> ThreadRunner::run() {
  scenario::StepCursor cursor(workload_.scenario.threads[thread_].steps);
  while (const scenario::Step* step = cursor.next()) {
    co_await run_step(*step);
    if (log_.has_failed()) co_return;
  }
  const driver::Commands all_work(queued_.begin(), queued_.end());
  co_await host_.wait_for(all_work);
}

Task<> ThreadRunner::run_step(const scenario::Step& step, bool is_implicit) {
  is_implicit_ = is_implicit;
  step_ = &step;
  ticket_.reset();
  mirror_copies_.clear();
  is_handed_on_ = false;
  std::optional<Fault> fault;
  try {
    Task<> action = std::visit([this](const auto& each) { return perform(each); }, step.action);
    co_await action;
  } catch (const MachineFault& error) {
    fault = error.fault;
    if (error.remedy) fault->message += advice_for(*error.remedy);
    if (fault->device.empty()) fault->device = buffers_.name_of(std::nullopt);
  }
  if (is_handed_on_) co_return;
  if (!ticket_) open("");
  log_.close(*ticket_, step_start_, events_.now(), fault);
}

void ThreadRunner::open(std::string detail, std::uint64_t bytes) {
  ticket_ = log_.open(*step_, thread_, std::move(detail), bytes);
  ticket_->preparations = mirror_copies_;
  log_.entry_of(*ticket_).implicit = is_implicit_;
  step_start_ = events_.now();
}

driver::StreamPtr ThreadRunner::stream_named(const scenario::StreamName& name) {
  if (name.empty()) return nullptr;
  driver::StreamPtr& stream = workload_.streams[{process_, name}];
  if (!stream) stream = driver::make_stream(name);
  return stream;
}

driver::Operands ThreadRunner::operands_in(const scenario::StreamName& stream) {
  driver::Operands operands(
      placement_, {stream_named(stream)}, [this](const driver::MirrorCopy& copy) {
        keep_until_end(copy.command);
        mirror_copies_.push_back(copy.command);
        log_.follow_implicit(
            *step_, thread_,
            fmt::format("{} to {}", copy.buffer.request.name, buffers_.name_of(copy.to)),
            copy.command, copy.bytes);
      });
  if (step_->expected_fault) operands.expect_fault();
  return operands;
}

void ThreadRunner::follow(const driver::CommandPtr& command) {
  keep_until_end(command);
  is_handed_on_ = true;
  log_.follow(*ticket_, command);
}

void ThreadRunner::keep_until_end(const driver::CommandPtr& command) {
  while (!queued_.empty() && queued_.front()->done.is_open()) queued_.pop_front();
  queued_.push_back(command);
}

}  // namespace uvasim::frontend
